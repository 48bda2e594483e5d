entities:
  wrench_10mm: {is: [part, tool, wrench], aka: [10 mm spanner]}
  wrench_13mm: {is: [part, tool, wrench], aka: [13 mm spanner]}
  screwdriver: {is: [part, tool]}
  mallet: {is: [part, tool], aka: [rubber hammer]}
  drill: {is: [part, tool, cordless]}
  multimeter: {is: [part, instrument], about: measures voltage}
  torch: {is: [part], aka: [flashlight]}
  rags: {is: [part], about: for wiping up spills}
  engine_oil: {is: [part, fluid]}
  coolant: {is: [part, fluid], aka: [antifreeze]}
  brake_fluid: {is: [part, fluid]}
  oil_filter: {is: [part, filter]}
  air_filter: {is: [part, filter]}
  old_exhaust: {is: [part, rusty]}
  golf: {is: [vehicle, car, petrol], aka: [VW], about: red hatchback}
  tesla: {is: [vehicle, car, electric], about: black saloon}
  transit: {is: [vehicle, van, diesel], aka: [Ford], about: white van}
  bay_1: {is: [station, bay]}
  bay_2: {is: [station, bay]}
  bay_3: {is: [station, bay]}
  workbench: {is: [station], aka: [me, here, bench], about: where the mechanic who speaks works}
  tool_wall: {is: [station]}
  stores: {is: [station], aka: [parts room]}
  scrap_bin: {is: [station], aka: [skip]}
  front_shutter: {is: [shutter]}
  rear_shutter: {is: [shutter]}
  compressor: {is: [machine]}
  extractor: {is: [machine], about: fan that removes exhaust fumes}
  radio: {is: [machine]}
facts:
  - near(stores)
  - energised(radio)
  - shutter_up(front_shutter)
  - parked(golf, bay_1)
  - parked(tesla, bay_2)
  - parked(transit, bay_3)
  - at(wrench_10mm, tool_wall)
  - at(wrench_13mm, tool_wall)
  - at(screwdriver, tool_wall)
  - at(multimeter, tool_wall)
  - at(torch, tool_wall)
  - at(rags, stores)
  - at(engine_oil, stores)
  - at(coolant, stores)
  - at(brake_fluid, stores)
  - at(oil_filter, stores)
  - at(air_filter, stores)
  - at(mallet, bay_2)
  - at(drill, bay_2)
  - at(old_exhaust, bay_3)
