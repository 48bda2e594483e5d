facts:
  near: {args: [place], means: the robot stands at the place}
  at: {args: [item, place], means: the item is at the place}
  holding: {args: [item], means: the robot holds the item}

behaviors:
  GoTo:
    tag: drive to a place
    ports: {place: place}
    effects: not near(_) and near(place)
  Pick:
    tag: take an item into the gripper
    ports: {item: item, place: place}
    requires: near(place) and at(item, place) and not holding(_)
    effects: holding(item) and not at(item, place)
  Put:
    tag: set the held item down
    example: bring the {item} to the {place}
    ports: {item: item, place: place}
    requires: near(place) and holding(item)
    effects: at(item, place) and not holding(item)
