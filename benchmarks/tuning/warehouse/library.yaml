facts:
  robot_at: {args: [location]}
  stored: {args: [load, location], means: the load stands at the location}
  loaded: {args: [load], means: the load is on the forks}
  wrapped: {args: [pallet], means: the pallet is wrapped in film}
  labelled: {args: [load]}
  weighed: {args: [load]}
  open: {args: [door]}
  running: {args: [conveyor], means: the conveyor is running}
  counted: {args: [rack], means: the stock in the rack has been counted}

behaviors:
  Navigate:
    tag: drive to a location
    example: drive to the {to}
    ports: {to: location}
    requires: not dock(to) or open(dock_door)
    effects: not robot_at(_) and robot_at(to)
  LoadUp:
    tag: raise a load on the forks
    example: lift the {load}
    ports: {load: load, origin: location}
    requires: robot_at(origin) and stored(load, origin) and not loaded(_)
    effects: loaded(load) and not stored(load, origin)
  Unload:
    tag: set the load down at a location
    example: move the {load} to the {to}
    ports: {load: load, to: location}
    requires: robot_at(to) and loaded(load)
    effects: stored(load, to) and not loaded(load)
  Wrap:
    tag: wrap a pallet in stretch film
    ports: {pallet: pallet}
    requires: loaded(pallet)
    effects: wrapped(pallet)
  Label:
    tag: print a shipping label and stick it on
    ports: {load: load, where: location}
    requires: robot_at(where) and stored(load, where)
    effects: labelled(load)
  Weigh:
    tag: record the weight of a load
    ports: {load: load, where: location}
    requires: robot_at(where) and stored(load, where)
    effects: weighed(load)
  OpenDoor:
    tag: open a door
    ports: {door: door}
    effects: open(door)
  CloseDoor:
    tag: close a door
    ports: {door: door}
    effects: not open(door)
  StartConveyor:
    tag: start a conveyor belt
    ports: {conveyor: conveyor}
    effects: running(conveyor)
  StopConveyor:
    tag: stop a conveyor belt
    ports: {conveyor: conveyor}
    effects: not running(conveyor)
  CountStock:
    tag: scan a rack and count its stock
    example: count the stock in {rack}
    ports: {rack: rack}
    requires: robot_at(rack)
    effects: counted(rack)
