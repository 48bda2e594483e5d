entities:
  blood_sample: {is: [ware, vessel, sample, tube, biohazard], about: red-topped tube}
  saliva_sample: {is: [ware, vessel, sample, tube, biohazard], about: white-topped tube}
  soil_sample: {is: [ware, vessel, sample, jar]}
  control_sample: {is: [ware, vessel, sample, tube], aka: [blank]}
  small_beaker: {is: [ware, glassware, beaker], about: 50 ml}
  large_beaker: {is: [ware, glassware, beaker], about: 500 ml}
  conical_flask: {is: [ware, glassware]}
  spatula: {is: [ware, tool]}
  tweezers: {is: [ware, tool]}
  scalpel: {is: [ware, tool, sharp]}
  goggles: {is: [ware], about: safety glasses}
  marker: {is: [ware], about: permanent pen}
  absorbent_pad: {is: [ware]}
  buffer: {is: [reagent]}
  ethanol: {is: [reagent]}
  blue_dye: {is: [reagent], aka: [stain]}
  my_bench: {is: [station], aka: [me, here]}
  sample_rack: {is: [station]}
  fridge: {is: [station]}
  freezer: {is: [station]}
  fume_hood: {is: [station]}
  supply_cabinet: {is: [station]}
  sink: {is: [station]}
  biohazard_bin: {is: [station], aka: [waste]}
  centrifuge: {is: [station, instrument]}
  incubator: {is: [station, instrument]}
  hot_plate: {is: [station, instrument]}
facts:
  - beside(sample_rack)
  - powered(incubator)
  - capped(blood_sample) and capped(saliva_sample)
  - in_place(blood_sample, sample_rack) and in_place(saliva_sample, sample_rack) and in_place(soil_sample, fume_hood)
  - in_place(control_sample, fridge) and in_place(small_beaker, sink) and in_place(large_beaker, supply_cabinet)
  - in_place(conical_flask, sink) and in_place(spatula, supply_cabinet) and in_place(tweezers, supply_cabinet)
  - in_place(scalpel, supply_cabinet) and in_place(goggles, supply_cabinet) and in_place(marker, supply_cabinet)
  - in_place(absorbent_pad, supply_cabinet)
