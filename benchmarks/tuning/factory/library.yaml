facts:
  near: {args: [station], means: the robot is docked at the station}
  located: {args: [load, station], means: the part or tool is at the station}
  gripping: {args: [load], means: it is in the gripper}
  deburred: {args: [part], means: the part's sharp edges have been removed}
  degreased: {args: [part], means: the part has been washed free of oil}
  measured: {args: [part], means: the part's dimensions have been inspected}
  running: {args: [equipment], means: it is running}
  chips_cleared: {args: [machine], means: the machine is free of swarf}
  coolant_full: {args: [machine], means: the machine's coolant tank is full}
behaviors:
  DockAt: {type: action, tag: drive to a station and dock, example: "go to the {station}", ports: {station: station}, effects: not near(_) and near(station)}
  ArmPick: {type: action, tag: grip a part or tool, example: "pick up the {load}", ports: {load: load, station: station}, requires: "near(station) and located(load, station) and not gripping(_)", effects: "gripping(load) and not located(load, station)"}
  ArmPlace: {type: action, tag: set the gripped load down at a station, example: "bring the {load} to the {station}", ports: {load: load, station: station}, requires: near(station) and gripping(load), effects: "located(load, station) and not gripping(load)"}
  Deburr: {type: action, tag: remove burrs and sharp edges with the onboard spindle, example: "deburr the {part}", ports: {part: part, station: station}, requires: "near(station) and located(part, station) and not gripping(_)", effects: deburred(part)}
  SprayDegrease: {type: action, tag: wash oil off a part, example: "degrease the {part}", ports: {part: part, station: station}, requires: "near(station) and located(part, station) and not gripping(_)", effects: degreased(part)}
  LaserGauge: {type: action, tag: inspect a part's dimensions, example: "measure the {part}", ports: {part: part, station: station}, requires: "near(station) and located(part, station)", effects: measured(part)}
  PLC_Start: {type: action, tag: start a piece of equipment, example: "start the {equipment}", ports: {equipment: equipment}, effects: running(equipment)}
  PLC_Stop: {type: action, tag: stop a piece of equipment, example: "shut down the {equipment}", ports: {equipment: equipment}, effects: not running(equipment)}
  VacuumChips: {type: action, tag: vacuum swarf out of a machine, ports: {machine: machine}, requires: near(machine) and not gripping(_), effects: chips_cleared(machine)}
  TopUpCoolant: {type: action, tag: refill a machine's coolant, example: "top up the coolant on the {machine}", ports: {machine: machine}, requires: near(machine) and not gripping(_), effects: coolant_full(machine)}
