facts:
  near: {args: [spot], means: the robot is at the spot}
  at: {args: [thing, spot], means: the thing is at the spot}
  in_hand: {args: [thing], means: the robot holds the thing}
  chopped: {args: [produce], means: it has been cut up}
  heated: {args: [meal], means: it has been warmed up}
  washed: {args: [dish], means: it has been washed up}
  wiped: {args: [surface], means: the surface has been wiped clean}
  switched_on: {args: [appliance], means: the appliance is on}
behaviors:
  moveBase:
    tag: move to a spot in the kitchen
    ports: {spot: spot}
    effects: not near(_) and near(spot)
  pickObject:
    tag: pick something up
    example: pick up the {thing}
    ports: {thing: thing, spot: spot}
    requires: near(spot) and at(thing, spot) and not in_hand(_)
    effects: in_hand(thing) and not at(thing, spot)
  placeObject:
    tag: put the held thing down
    example: put the {thing} on the {spot}
    ports: {thing: thing, spot: spot}
    requires: near(spot) and in_hand(thing)
    effects: at(thing, spot) and not in_hand(thing)
  chop:
    tag: cut up a fruit or vegetable where it lies
    ports: {food: produce, spot: spot}
    requires: near(spot) and at(food, spot) and not in_hand(_)
    effects: chopped(food)
  reheat:
    tag: warm up a meal where it stands
    example: heat up the {meal}
    ports: {meal: meal, spot: spot}
    requires: near(spot) and at(meal, spot) and not in_hand(_)
    effects: heated(meal)
  scrubDish:
    tag: wash up a dish
    example: wash the {dish}
    ports: {dish: dish, spot: spot}
    requires: near(spot) and at(dish, spot) and not in_hand(_)
    effects: washed(dish)
  wipeSurface:
    tag: wipe a surface clean
    ports: {surface: surface}
    requires: near(surface) and not in_hand(_)
    effects: wiped(surface)
  applianceOn:
    tag: turn an appliance on
    ports: {appliance: appliance}
    effects: switched_on(appliance)
  applianceOff:
    tag: turn an appliance off
    example: switch off the {appliance}
    ports: {appliance: appliance}
    effects: not switched_on(appliance)
