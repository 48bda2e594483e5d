facts:
  beside: {args: [station], means: the robot is beside the station}
  in_place: {args: [ware, station], means: the ware is at the station}
  in_gripper: {args: [ware], means: the ware is in the gripper}
  capped: {args: [vessel], means: the vessel has its cap on}
  mixed: {args: [sample], means: the sample has been vortexed}
  contains: {args: [sample, reagent], means: the sample contains the reagent}
  powered: {args: [instrument], means: the instrument is switched on}
  washed: {args: [glassware], means: it is clean}
  imaged: {args: [sample], means: the sample has been photographed}

behaviors:
  Travel:
    tag: move along the rail to a station
    example: go to the {station}
    ports: {station: station}
    effects: not beside(_) and beside(station)
  Grip:
    tag: take labware into the gripper
    example: pick up the {ware}
    ports: {ware: ware, station: station}
    requires: beside(station) and in_place(ware, station) and not in_gripper(_)
    effects: in_gripper(ware) and not in_place(ware, station)
  Release:
    tag: set labware down at a station
    example: put the {ware} in the {station}
    ports: {ware: ware, station: station}
    requires: beside(station) and in_gripper(ware)
    effects: in_place(ware, station) and not in_gripper(ware)
  Cap:
    tag: screw the cap onto a vessel
    ports: {vessel: vessel}
    effects: capped(vessel)
  Uncap:
    tag: take the cap off a vessel
    ports: {vessel: vessel}
    effects: not capped(vessel)
  Vortex:
    tag: shake a sample to mix it
    ports: {sample: sample}
    requires: not in_gripper(_)
    effects: mixed(sample)
  Dispense:
    tag: pipette a reagent into a sample
    example: add {reagent} to the {sample}
    ports: {reagent: reagent, sample: sample}
    requires: not in_gripper(_)
    effects: contains(sample, reagent)
  PowerOn:
    tag: switch an instrument on
    ports: {instrument: instrument}
    effects: powered(instrument)
  PowerOff:
    tag: switch an instrument off
    ports: {instrument: instrument}
    effects: not powered(instrument)
  Wash:
    tag: rinse and dry glassware
    ports: {glassware: glassware}
    effects: washed(glassware)
  Photograph:
    tag: take a picture of a sample
    ports: {sample: sample}
    effects: imaged(sample)
