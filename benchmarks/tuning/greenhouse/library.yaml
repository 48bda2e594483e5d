facts:
  near: {args: [zone], means: the rover is parked at the zone}
  located: {args: [object, zone], means: the thing is in the zone}
  holding: {args: [movable], means: the arm holds the thing}
  watered: {args: [plant], means: the plant has been watered}
  fed: {args: [plant], means: the plant has had fertiliser}
  pruned: {args: [plant], means: the plant has been trimmed}
  photographed: {args: [plant], means: a picture of the plant has been taken}
  vent_open: {args: [vent], means: the vent is open}
  powered: {args: [equipment], means: the equipment is running}
behaviors:
  goto_zone:
    tag: drive to a zone
    ports: {zone: zone}
    effects: not near(_) and near(zone)
  arm_pick:
    tag: pick up a pot or a tool
    example: pick up the {thing}
    ports: {thing: movable, zone: zone}
    requires: near(zone) and located(thing, zone) and not holding(_)
    effects: holding(thing) and not located(thing, zone)
  arm_place:
    tag: set the held thing down in a zone
    example: move the {thing} to the {zone}
    ports: {thing: movable, zone: zone}
    requires: near(zone) and holding(thing)
    effects: located(thing, zone) and not holding(thing)
  irrigate:
    tag: give a plant water
    example: water the {plant}
    ports: {plant: plant, zone: zone}
    requires: near(zone) and located(plant, zone)
    effects: watered(plant)
  dose_nutrients:
    tag: feed a plant with liquid fertiliser
    ports: {plant: plant, zone: zone}
    requires: near(zone) and located(plant, zone)
    effects: fed(plant)
  prune:
    tag: trim dead leaves and shoots from a plant
    ports: {plant: plant, zone: zone}
    requires: near(zone) and located(plant, zone) and not holding(_)
    effects: pruned(plant)
  capture_image:
    type: perception
    tag: photograph a plant
    example: take a picture of the {plant}
    ports: {plant: plant, zone: zone}
    requires: near(zone) and located(plant, zone)
    effects: photographed(plant)
  open_vent:
    tag: open a vent
    ports: {vent: vent}
    effects: vent_open(vent)
  close_vent:
    tag: close a vent
    example: shut the {vent}
    ports: {vent: vent}
    effects: not vent_open(vent)
  relay_on:
    tag: start a piece of equipment
    example: switch on the {unit}
    ports: {unit: equipment}
    effects: powered(unit)
  relay_off:
    tag: stop a piece of equipment
    ports: {unit: equipment}
    effects: not powered(unit)
