entities:
  training_floor: {is: [zone], aka: [here, me], about: where the speaker is training}
  studio: {is: [zone], aka: [yoga room]}
  reception: {is: [zone], aka: [front desk]}
  storage_rack: {is: [zone], about: where equipment is put away}
  laundry: {is: [zone], about: where used towels go}
  lost_property: {is: [zone], aka: [lost and found]}
  kettlebell_8kg: {is: [gear, kettlebell, light]}
  kettlebell_16kg: {is: [gear, kettlebell]}
  kettlebell_24kg: {is: [gear, kettlebell, heavy]}
  purple_mat: {is: [gear, mat]}
  green_mat: {is: [gear, mat]}
  black_mat: {is: [gear, mat, extra_thick]}
  jump_rope: {is: [gear], aka: [skipping rope]}
  foam_roller: {is: [gear], about: for massaging tight muscles}
  chalk: {is: [gear], about: improves grip}
  ice_pack: {is: [gear], about: for sprains and swelling}
  fresh_towel: {is: [gear, towel, clean]}
  used_towel: {is: [gear, towel, dirty]}
  mineral_water: {is: [gear, drink, sugar_free]}
  energy_drink: {is: [gear, drink, caffeinated, sugary]}
  protein_bar: {is: [gear, food]}
  headphones: {is: [gear], about: left behind by a member}
  treadmill_1: {is: [machine, treadmill, cardio], about: by the window}
  treadmill_2: {is: [machine, treadmill, cardio], about: by the mirror}
  rower: {is: [machine, cardio], aka: [erg, rowing machine]}
  leg_press: {is: [machine, strength]}
  lat_pulldown: {is: [machine, strength]}
  fan: {is: [fixture], about: cools the training floor}
  speakers: {is: [fixture], aka: [music]}
  sauna: {is: [fixture]}
  studio_lights: {is: [fixture]}
  front_door: {is: [door]}
  back_door: {is: [door]}
  soap_dispenser: {is: [dispenser]}
  water_cooler: {is: [dispenser]}
facts:
  - near(reception)
  - in_zone(kettlebell_8kg, storage_rack)
  - in_zone(kettlebell_16kg, storage_rack)
  - in_zone(kettlebell_24kg, storage_rack)
  - in_zone(purple_mat, storage_rack)
  - in_zone(green_mat, storage_rack)
  - in_zone(black_mat, storage_rack)
  - in_zone(jump_rope, studio)
  - in_zone(foam_roller, studio)
  - in_zone(chalk, storage_rack)
  - in_zone(ice_pack, reception)
  - in_zone(fresh_towel, reception)
  - in_zone(used_towel, training_floor)
  - in_zone(mineral_water, reception)
  - in_zone(energy_drink, reception)
  - in_zone(protein_bar, reception)
  - in_zone(headphones, training_floor)
  - switched_on(speakers)
  - out_of_order(lat_pulldown)
  - locked(back_door)
