facts:
  near: {args: [station], means: the robot is at the station}
  at: {args: [part, station], means: the tool or part is at the station}
  gripping: {args: [part], means: the robot holds the tool or part}
  parked: {args: [vehicle, station], means: the vehicle stands at the station}
  washed: {args: [vehicle], means: the vehicle has been washed}
  inflated: {args: [vehicle], means: the vehicle's tyres are at the right pressure}
  scanned: {args: [vehicle], means: the vehicle's fault codes have been read}
  shutter_up: {args: [shutter], means: the shutter is open}
  energised: {args: [machine], means: the machine is switched on}
behaviors:
  NavToStation:
    tag: drive to a station
    ports: {goal: station}
    effects: not near(_) and near(goal)
  GripPart:
    tag: pick up a tool or part
    example: grab the {obj}
    ports: {obj: part, src: station}
    requires: near(src) and at(obj, src) and not gripping(_)
    effects: gripping(obj) and not at(obj, src)
  ReleasePart:
    tag: put the held tool or part down at a station
    example: bring the {obj} to the {dst}
    ports: {obj: part, dst: station}
    requires: near(dst) and gripping(obj)
    effects: at(obj, dst) and not gripping(obj)
  PressureWash:
    tag: wash the outside of a vehicle
    example: wash the {vehicle}
    ports: {vehicle: vehicle, bay: station}
    requires: near(bay) and parked(vehicle, bay) and not gripping(_)
    effects: washed(vehicle)
  TyreInflate:
    tag: pump up a vehicle's tyres
    ports: {vehicle: vehicle, bay: station}
    requires: near(bay) and parked(vehicle, bay) and not gripping(_)
    effects: inflated(vehicle)
  OBDScan:
    tag: run diagnostics and read a vehicle's fault codes
    ports: {vehicle: vehicle, bay: station}
    requires: near(bay) and parked(vehicle, bay)
    effects: scanned(vehicle)
  ShutterRaise:
    tag: open a roller shutter
    example: open the {shutter}
    ports: {shutter: shutter}
    effects: shutter_up(shutter)
  ShutterLower:
    tag: close a roller shutter
    ports: {shutter: shutter}
    effects: not shutter_up(shutter)
  StartMachine:
    tag: switch a machine on
    ports: {machine: machine}
    effects: energised(machine)
  StopMachine:
    tag: switch a machine off
    example: turn off the {machine}
    ports: {machine: machine}
    effects: not energised(machine)
