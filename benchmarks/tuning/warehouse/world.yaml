entities:
  pallet_12: {is: [load, pallet, heavy], about: bags of cement}
  pallet_17: {is: [load, pallet, fragile], about: window glass}
  pallet_21: {is: [load, pallet], about: toilet paper}
  red_crate: {is: [load, crate], about: bolts and screws}
  green_crate: {is: [load, crate, perishable], about: fresh lettuce}
  blue_crate: {is: [load, crate, empty]}
  oil_drum: {is: [load, drum, flammable, heavy]}
  acid_drum: {is: [load, drum, corrosive]}
  parcel: {is: [load], about: a customer's return}
  rack_a: {is: [location, rack]}
  rack_b: {is: [location, rack]}
  rack_c: {is: [location, rack]}
  dock_1: {is: [location, dock], aka: [inbound dock]}
  dock_2: {is: [location, dock], aka: [outbound dock]}
  cold_store: {is: [location], about: refrigerated room}
  packing_station: {is: [location]}
  hazard_cage: {is: [location], about: locked cage for dangerous goods}
  charging_bay: {is: [location]}
  dock_door: {is: [door]}
  fire_door: {is: [door]}
  main_belt: {is: [conveyor]}
  returns_belt: {is: [conveyor]}
facts:
  - robot_at(charging_bay)
  - open(dock_door) and running(main_belt)
  - stored(pallet_12, rack_a) and stored(pallet_17, rack_b) and stored(pallet_21, dock_1)
  - stored(red_crate, rack_a) and stored(green_crate, dock_1) and stored(blue_crate, packing_station)
  - stored(oil_drum, rack_c) and stored(acid_drum, rack_c) and stored(parcel, packing_station)
