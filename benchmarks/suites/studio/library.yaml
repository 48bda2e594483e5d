facts:
  near: {args: [zone], means: the robot is parked at the zone}
  at: {args: [gear, zone], means: the piece of gear is at the zone}
  holding: {args: [gear], means: the robot has it in its gripper}
  lit: {args: [light], means: the light is on}
  lowered: {args: [backdrop], means: the backdrop is rolled down}
  running: {args: [machine], means: the effects machine is running}
  charged: {args: [battery], means: the battery is full}
  steamed: {args: [garment], means: the garment is free of creases}
  recording: {args: [camera], means: the camera is recording}

behaviors:
  GoToZone:
    type: action
    tag: drive the base to a zone of the studio
    example: go to the {zone}
    ports: {zone: zone}
    effects: not near(_) and near(zone)
  GrabGear:
    type: action
    tag: take a piece of gear in the gripper
    example: grab the {gear}
    ports: {gear: gear, zone: zone}
    requires: near(zone) and at(gear, zone) and not holding(_)
    effects: holding(gear) and not at(gear, zone)
  SetGear:
    type: action
    tag: set the held gear down at a zone
    example: bring the {gear} to the {zone}
    ports: {gear: gear, zone: zone}
    requires: near(zone) and holding(gear)
    effects: at(gear, zone) and not holding(gear)
  DmxOn:
    type: action
    tag: switch a light on from the lighting desk
    example: turn on the {light}
    ports: {light: light}
    effects: lit(light)
  DmxOff:
    type: action
    tag: switch a light off from the lighting desk
    example: turn off the {light}
    ports: {light: light}
    effects: not lit(light)
  BackdropDown:
    type: action
    tag: unroll a backdrop behind the set
    example: lower the {backdrop}
    ports: {backdrop: backdrop}
    effects: lowered(backdrop)
  BackdropUp:
    type: action
    tag: raise a backdrop by rolling it up
    ports: {backdrop: backdrop}
    effects: not lowered(backdrop)
  FxStart:
    type: action
    tag: start an effects machine
    example: start the {machine}
    ports: {machine: machine}
    effects: running(machine)
  FxStop:
    type: action
    tag: stop an effects machine
    ports: {machine: machine}
    effects: not running(machine)
  FastCharge:
    type: action
    tag: recharge a battery at the charging bench
    example: charge the {battery}
    ports: {battery: battery}
    requires: near(charging_bench) and at(battery, charging_bench)
    effects: charged(battery)
  SteamGarment:
    type: action
    tag: steam the creases out of a garment
    example: steam the {garment}
    ports: {garment: garment, zone: zone}
    requires: near(zone) and at(garment, zone) and not holding(_)
    effects: steamed(garment)
  RecStart:
    type: action
    tag: roll a camera, so that it records
    example: start recording on {camera}
    ports: {camera: camera}
    effects: recording(camera)
  RecStop:
    type: action
    tag: cut, so that a camera stops recording
    example: stop recording on {camera}
    ports: {camera: camera}
    effects: not recording(camera)
