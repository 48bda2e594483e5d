facts:
  near: {args: [place], means: the robot stands at the place}
  at: {args: [item, place], means: the item is at the place}
  carrying: {args: [item], means: the item is in the robot's bin}
  vacuumed: {args: [room], means: the room's carpet has been vacuumed}
  locked: {args: [door], means: the door is locked}
  notified: {args: [staff], means: the member of staff has been asked to come}
  running: {args: [device], means: the device is on}
behaviors:
  NavigateTo:
    tag: drive to a place in the hotel
    example: go to the {place}
    ports: {place: place}
    effects: not near(_) and near(place)
  LoadItem:
    tag: load an item into the bin
    ports: {item: item, place: place}
    requires: near(place) and at(item, place) and not carrying(_)
    effects: carrying(item) and not at(item, place)
  DropOff:
    tag: deliver the carried item
    example: take the {item} to the {place}
    ports: {item: item, place: place}
    requires: near(place) and carrying(item)
    effects: at(item, place) and not carrying(item)
  VacuumRoom:
    tag: vacuum a room's carpet
    example: vacuum the {room}
    ports: {room: room}
    requires: near(room) and not carrying(_)
    effects: vacuumed(room)
  EngageLock:
    tag: lock a door remotely
    ports: {door: door}
    effects: locked(door)
  ReleaseLock:
    tag: unlock a door remotely
    example: unlock the {door}
    ports: {door: door}
    effects: not locked(door)
  NotifyStaff:
    tag: call a member of staff
    ports: {who: staff}
    effects: notified(who)
  PowerOn:
    tag: switch a device on
    example: turn on the {device}
    ports: {device: device}
    effects: running(device)
  PowerOff:
    tag: switch a device off
    ports: {device: device}
    effects: not running(device)
