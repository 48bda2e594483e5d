entities:
  wide_lens: {is: [gear, lens], about: 24 mm wide angle}
  portrait_lens: {is: [gear, lens], about: 85 mm for headshots}
  macro_lens: {is: [gear, lens], about: 100 mm for close-ups of tiny things}
  gold_reflector: {is: [gear, reflector], about: gives a warm bounce}
  silver_reflector: {is: [gear, reflector], about: gives a cool bounce}
  tripod: {is: [gear], aka: [sticks], about: keeps a camera steady}
  gaffer_tape: {is: [gear], about: for taping cables down}
  clapperboard: {is: [gear], aka: [slate]}
  small_battery: {is: [gear, battery]}
  large_battery: {is: [gear, battery], aka: [brick]}
  silk_dress: {is: [gear, garment], about: long and red}
  linen_shirt: {is: [gear, garment], about: white}
  tweed_jacket: {is: [gear, garment], about: brown}
  vase: {is: [gear, prop, fragile]}
  mirror: {is: [gear, prop, fragile]}
  umbrella: {is: [gear, prop]}
  main_set: {is: [zone], aka: [set, stage]}
  camera_cart: {is: [zone], aka: [me, here], about: where the photographer who speaks works}
  equipment_rack: {is: [zone]}
  charging_bench: {is: [zone]}
  wardrobe: {is: [zone]}
  prop_shelf: {is: [zone]}
  makeup_room: {is: [zone]}
  key_light: {is: [light]}
  fill_light: {is: [light]}
  rim_light: {is: [light], aka: [backlight]}
  green_screen: {is: [backdrop], aka: [chroma key]}
  white_paper: {is: [backdrop], aka: [seamless]}
  black_velvet: {is: [backdrop]}
  fog_machine: {is: [machine], aka: [hazer], about: makes mist and smoke}
  wind_machine: {is: [machine], aka: [fan], about: blows a breeze}
  camera_a: {is: [camera], aka: [A cam]}
  camera_b: {is: [camera], aka: [B cam]}
facts:
  - near(equipment_rack)
  - lit(key_light)
  - lowered(white_paper)
  - at(wide_lens, equipment_rack)
  - at(portrait_lens, equipment_rack)
  - at(macro_lens, equipment_rack)
  - at(gold_reflector, equipment_rack)
  - at(silver_reflector, equipment_rack)
  - at(tripod, main_set)
  - at(gaffer_tape, equipment_rack)
  - at(clapperboard, makeup_room)
  - at(small_battery, camera_cart)
  - at(large_battery, charging_bench)
  - at(silk_dress, wardrobe)
  - at(linen_shirt, wardrobe)
  - at(tweed_jacket, wardrobe)
  - at(vase, prop_shelf)
  - at(mirror, prop_shelf)
  - at(umbrella, prop_shelf)
