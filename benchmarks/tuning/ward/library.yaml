facts:
  near: {args: [place], means: the robot stands at the place}
  at: {args: [item, place], means: the item is at the place}
  carrying: {args: [item], means: the robot carries the item}
  lit: {args: [lamp], means: the lamp is on}
  raised: {args: [blind], means: the blind is up}
  disinfected: {args: [surface], means: the surface has been disinfected}
  called: {args: [person], means: the person has been paged}
  docked: {means: the robot is on its charger}

behaviors:
  Drive:
    tag: drive to a place
    example: go to the {place}
    ports: {place: place}
    effects: not near(_) and near(place) and not docked()
  Take:
    tag: lift an item onto the robot's tray
    example: pick up the {item}
    ports: {item: item, place: place}
    requires: not carrying(_) and near(place) and at(item, place)
    effects: carrying(item) and not at(item, place)
  Deliver:
    tag: hand over the carried item at a place
    example: bring the {item} to the {place}
    ports: {item: item, place: place}
    requires: near(place) and carrying(item)
    effects: at(item, place) and not carrying(item)
  LightOn:
    tag: switch a lamp on
    example: turn on the {lamp}
    ports: {lamp: lamp}
    effects: lit(lamp)
  LightOff:
    tag: switch a lamp off
    example: turn off the {lamp}
    ports: {lamp: lamp}
    effects: not lit(lamp)
  Raise:
    tag: open a window blind
    ports: {blind: blind}
    effects: raised(blind)
  Lower:
    tag: close a window blind
    ports: {blind: blind}
    effects: not raised(blind)
  Disinfect:
    tag: sterilise a surface with ultraviolet light
    ports: {surface: surface}
    requires: near(surface) and not carrying(_)
    effects: disinfected(surface)
  Page:
    tag: call a member of staff to come
    ports: {person: person}
    effects: called(person)
  Dock:
    tag: return to the charger
    requires: not carrying(_)
    effects: not near(_) and docked()
