facts:
  near: {args: [place], means: the robot is at the place}
  at: {args: [load, place], means: the load is at the place}
  hauling: {args: [load], means: the load is on the robot's flatbed}
  fed: {args: [horse], means: the horse has had its feed}
  groomed: {args: [horse], means: the horse has been brushed}
  mucked_out: {args: [stall], means: the stall is clear of droppings and wet straw}
  filled: {args: [trough], means: the trough is full of water}
  shut: {args: [gate], means: the gate is shut}
  phoned: {args: [contact], means: the person has been asked to come}
  harrowed: {args: [ground], means: the ground has been raked level}

behaviors:
  Goto:
    type: action
    tag: drive to a place in the yard
    example: go to the {place}
    ports: {place: place}
    effects: not near(_) and near(place)
  Flatbed_Load:
    type: action
    tag: lift a load onto the flatbed
    example: pick up the {load}
    ports: {load: load, place: place}
    requires: near(place) and at(load, place) and not hauling(_)
    effects: hauling(load) and not at(load, place)
  Flatbed_Unload:
    type: action
    tag: set the load down at a place
    example: take the {load} to the {place}
    ports: {load: load, place: place}
    requires: near(place) and hauling(load)
    effects: at(load, place) and not hauling(load)
  DispenseRation:
    type: action
    tag: give a horse its measured feed
    example: feed {horse}
    ports: {horse: horse}
    effects: fed(horse)
  Groom:
    type: action
    tag: brush the mud and dust off a horse
    ports: {horse: horse}
    requires: not hauling(_)
    effects: groomed(horse)
  MuckOut:
    type: action
    tag: clean droppings and wet straw out of a stall
    example: muck out {stall}
    ports: {stall: stall}
    requires: near(stall) and not hauling(_)
    effects: mucked_out(stall)
  TopUpWater:
    type: action
    tag: fill a trough with water
    example: fill the {trough}
    ports: {trough: trough}
    effects: filled(trough)
  Gate_Open:
    type: action
    tag: open a motorised gate
    example: open the {gate}
    ports: {gate: gate}
    effects: not shut(gate)
  Gate_Close:
    type: action
    tag: close a motorised gate
    example: shut the {gate}
    ports: {gate: gate}
    effects: shut(gate)
  Harrow:
    type: action
    tag: rake riding ground level
    ports: {ground: ground}
    requires: near(ground) and not hauling(_)
    effects: harrowed(ground)
  PhoneContact:
    type: action
    tag: phone someone and ask them to come to the yard
    example: call the {contact}
    ports: {contact: contact}
    effects: phoned(contact)
