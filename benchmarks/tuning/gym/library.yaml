facts:
  near: {args: [zone], means: the robot is in the zone}
  in_zone: {args: [gear, zone], means: the item lies in the zone}
  loaded: {args: [gear], means: the item is on the robot's tray}
  sanitized: {args: [machine], means: the machine has been wiped down}
  out_of_order: {args: [machine], means: the machine is flagged as out of order}
  switched_on: {args: [fixture], means: it is on}
  locked: {args: [door], means: the door is locked}
  refilled: {args: [dispenser], means: the dispenser is full}
behaviors:
  goToZone: {type: action, tag: drive to a zone, example: "go to the {zone}", ports: {zone: zone}, effects: not near(_) and near(zone)}
  loadGear: {type: action, tag: lift an item onto the tray, example: "pick up the {gear}", ports: {gear: gear, zone: zone}, requires: "near(zone) and in_zone(gear, zone) and not loaded(_)", effects: "loaded(gear) and not in_zone(gear, zone)"}
  unloadGear: {type: action, tag: leave the item in a zone, example: "bring the {gear} to the {zone}", ports: {gear: gear, zone: zone}, requires: near(zone) and loaded(gear), effects: "in_zone(gear, zone) and not loaded(gear)"}
  wipeDown: {type: action, tag: disinfect an exercise machine, example: "wipe down the {machine}", ports: {machine: machine}, requires: not loaded(_), effects: sanitized(machine)}
  flagFault: {type: action, tag: mark a broken machine as out of order, example: "mark the {machine} out of order", ports: {machine: machine}, effects: out_of_order(machine)}
  clearFault: {type: action, tag: put a repaired machine back in service, ports: {machine: machine}, effects: not out_of_order(machine)}
  relayOn: {type: action, tag: switch a fixture on, example: "turn on the {fixture}", ports: {fixture: fixture}, effects: switched_on(fixture)}
  relayOff: {type: action, tag: switch a fixture off, example: "turn off the {fixture}", ports: {fixture: fixture}, effects: not switched_on(fixture)}
  lockDoor: {type: action, tag: lock a door, example: "lock the {door}", ports: {door: door}, effects: locked(door)}
  unlockDoor: {type: action, tag: unlock a door, ports: {door: door}, effects: not locked(door)}
  refill: {type: action, tag: refill a dispenser, example: "refill the {dispenser}", ports: {dispenser: dispenser}, requires: not loaded(_), effects: refilled(dispenser)}
