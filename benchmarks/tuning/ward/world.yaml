entities:
  water: {is: [item, drink], about: bottle of still water}
  orange_juice: {is: [item, drink, juice, sugary]}
  apple_juice: {is: [item, drink, juice, sugary]}
  cola: {is: [item, drink, soda, sugary, caffeinated]}
  black_tea: {is: [item, drink, hot, caffeinated]}
  banana: {is: [item, food, fruit, healthy]}
  pear: {is: [item, food, fruit, healthy]}
  biscuits: {is: [item, food, snack, sugary]}
  pretzels: {is: [item, food, snack, salty]}
  wool_blanket: {is: [item, linen, blanket], about: thick and grey}
  cotton_blanket: {is: [item, linen, blanket], about: thin and white}
  pillow: {is: [item, linen]}
  paper_towels: {is: [item]}
  thermometer: {is: [item, instrument]}
  stethoscope: {is: [item, instrument]}
  cuff: {is: [item, instrument], about: measures blood pressure}
  bandage: {is: [item, dressing]}
  magazine: {is: [item]}
  bedside: {is: [place, surface], aka: [me, here], about: where the patient who speaks lies}
  bed_2: {is: [place, surface, bed]}
  bed_3: {is: [place, surface, bed]}
  nurses_station: {is: [place, surface], aka: [front desk]}
  pantry: {is: [place]}
  store_room: {is: [place]}
  laundry_chute: {is: [place]}
  waste_bin: {is: [place]}
  reading_lamp: {is: [lamp]}
  ceiling_light: {is: [lamp]}
  window_blind: {is: [blind]}
  nurse: {is: [person]}
  doctor: {is: [person]}
  porter: {is: [person]}
facts:
  - near(nurses_station)
  - lit(ceiling_light)
  - at(water, pantry) and at(orange_juice, pantry) and at(apple_juice, pantry) and at(cola, pantry)
  - at(black_tea, pantry) and at(banana, pantry) and at(pear, pantry) and at(biscuits, pantry) and at(pretzels, pantry)
  - at(wool_blanket, store_room) and at(cotton_blanket, bed_3) and at(pillow, bed_3) and at(paper_towels, store_room)
  - at(thermometer, nurses_station) and at(stethoscope, nurses_station) and at(cuff, store_room)
  - at(bandage, store_room) and at(magazine, bed_2)
