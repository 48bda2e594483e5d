facts:
  near: {args: [place], means: the robot stands at the place}
  at: {args: [item, place], means: the item is at the place}
  carrying: {args: [item], means: the item is in the robot's basket}
  erased: {args: [board], means: the board has been wiped blank}
  powered: {args: [device], means: the device is on}
  locked: {args: [door], means: the door is locked}
  watered: {args: [plant], means: the plant has been watered}
  laminated: {args: [sheet], means: the sheet is sealed in plastic}
  summoned: {args: [staff], means: the member of staff has been asked to come}

behaviors:
  navigate_to:
    type: action
    tag: drive to a place in the school
    example: go to the {place}
    ports: {place: place}
    effects: not near(_) and near(place)
  load_item:
    type: action
    tag: lift one item into the basket
    example: pick up the {item}
    ports: {item: item, place: place}
    requires: near(place) and at(item, place) and not carrying(_)
    effects: carrying(item) and not at(item, place)
  unload_item:
    type: action
    tag: leave the carried item at a place
    example: take the {item} to the {place}
    ports: {item: item, place: place}
    requires: near(place) and carrying(item)
    effects: at(item, place) and not carrying(item)
  erase_board:
    type: action
    tag: wipe the writing off a board
    example: wipe the {board}
    ports: {board: board}
    requires: not carrying(_)
    effects: erased(board)
  power_on:
    type: action
    tag: switch a device on through its smart plug
    example: turn on the {device}
    ports: {device: device}
    effects: powered(device)
  power_off:
    type: action
    tag: switch a device off through its smart plug
    example: turn off the {device}
    ports: {device: device}
    effects: not powered(device)
  lock_door:
    type: action
    tag: engage the electric lock of a door
    example: lock the {door}
    ports: {door: door}
    effects: locked(door)
  unlock_door:
    type: action
    tag: release the electric lock of a door
    ports: {door: door}
    effects: not locked(door)
  water_plant:
    type: action
    tag: water a potted plant from the onboard tank
    ports: {plant: plant}
    requires: near(windowsill)
    effects: watered(plant)
  run_laminator:
    type: action
    tag: seal a sheet in plastic with the office laminator
    example: laminate the {sheet}
    ports: {sheet: sheet}
    requires: carrying(sheet) and near(office)
    effects: laminated(sheet)
  notify_staff:
    type: action
    tag: ask a member of staff to come to the classroom
    example: call the {staff}
    ports: {staff: staff}
    effects: summoned(staff)
