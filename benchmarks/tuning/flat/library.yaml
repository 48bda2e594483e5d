facts:
  near: {args: [place], means: the robot stands at the place}
  at: {args: [item, place], means: the item is at the place}
  holding: {args: [item], means: the robot carries the item}
  has: {args: [person, item], means: the person has been handed the item}
  powered: {args: [device], means: it is switched on}
  open: {args: [opening], means: it is open}
  dry: {args: [floor], means: the floor is free of spills}
  watered: {args: [plant], means: the plant has been watered}
  called: {args: [contact], means: a phone call to the contact has been placed}
behaviors:
  navigate_to: {type: action, tag: drive to a place in the flat, example: "go to the {place}", ports: {place: place}, effects: not near(_) and near(place)}
  pick_item: {type: action, tag: pick an item up, example: "pick up the {item}", ports: {item: item, place: place}, requires: "near(place) and at(item, place) and not holding(_)", effects: "holding(item) and not at(item, place)"}
  place_item: {type: action, tag: set the carried item down, example: "put the {item} on the {place}", ports: {item: item, place: place}, requires: near(place) and holding(item), effects: "at(item, place) and not holding(item)"}
  hand_over: {type: action, tag: hand the carried item to a person in the sitting room, example: "give the {item} to {person}", ports: {item: item, person: person}, requires: near(sitting_room) and holding(item), effects: "has(person, item) and not holding(item)"}
  device_on: {type: action, tag: switch a smart-home device on, example: "turn on the {device}", ports: {device: device}, effects: powered(device)}
  device_off: {type: action, tag: switch a smart-home device off, example: "turn off the {device}", ports: {device: device}, effects: not powered(device)}
  motor_open: {type: action, tag: open a motorised window or curtain, example: "open the {opening}", ports: {opening: opening}, effects: open(opening)}
  motor_close: {type: action, tag: close a motorised window or curtain, ports: {opening: opening}, effects: not open(opening)}
  mop_floor: {type: action, tag: mop up spilled liquid, example: "mop the {floor}", ports: {floor: floor}, requires: not holding(_), effects: dry(floor)}
  water_plant: {type: action, tag: water a pot plant, ports: {plant: plant}, requires: not holding(_), effects: watered(plant)}
  place_call: {type: action, tag: ring a contact on the speakerphone, example: "call {contact}", ports: {contact: contact}, effects: called(contact)}
