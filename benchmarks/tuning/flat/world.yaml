entities:
  edith: {is: [person], aka: [me], about: the resident who is speaking}
  harold: {is: [person], about: a neighbour who is visiting}
  susan: {is: [contact, family], about: Edith's daughter}
  tom: {is: [contact, family], about: Edith's grandson}
  dr_patel: {is: [contact], aka: [GP], about: Edith's doctor}
  sitting_room: {is: [place], aka: [lounge, here]}
  kitchen_counter: {is: [place], aka: [worktop]}
  bedside_table: {is: [place]}
  hall_shelf: {is: [place]}
  sink: {is: [place]}
  rubbish_bin: {is: [place], aka: [trash]}
  water_bottle: {is: [item, drink, sugar_free]}
  orange_juice: {is: [item, drink, sweet]}
  banana: {is: [item, food, fruit]}
  pear: {is: [item, food, fruit]}
  shortbread: {is: [item, food, sweet], aka: [biscuits]}
  reading_glasses: {is: [item], aka: [specs]}
  blanket: {is: [item, warm], about: tartan wool blanket}
  cardigan: {is: [item, warm, clothing]}
  walking_stick: {is: [item], aka: [cane]}
  paracetamol: {is: [item, pills], about: painkiller}
  ramipril: {is: [item, pills], about: blood pressure tablets}
  blue_mug: {is: [item, mug, dirty]}
  white_mug: {is: [item, mug, clean]}
  dinner_plate: {is: [item, dirty]}
  newspaper: {is: [item], about: today's paper with the crossword}
  television: {is: [device], aka: [telly, TV]}
  radio: {is: [device], aka: [wireless]}
  floor_lamp: {is: [device, lamp], about: lamp beside the armchair}
  bedside_lamp: {is: [device, lamp]}
  heater: {is: [device]}
  kitchen_window: {is: [opening, window]}
  bedroom_window: {is: [opening, window]}
  curtains: {is: [opening]}
  kitchen_floor: {is: [floor]}
  bathroom_floor: {is: [floor]}
  fern: {is: [plant]}
  orchid: {is: [plant, flowering]}
  geranium: {is: [plant, flowering]}
facts:
  - near(sitting_room)
  - at(water_bottle, kitchen_counter)
  - at(orange_juice, kitchen_counter)
  - at(banana, kitchen_counter)
  - at(pear, kitchen_counter)
  - at(shortbread, kitchen_counter)
  - at(white_mug, kitchen_counter)
  - at(reading_glasses, bedside_table)
  - at(paracetamol, bedside_table)
  - at(ramipril, bedside_table)
  - at(blanket, hall_shelf)
  - at(cardigan, hall_shelf)
  - at(walking_stick, hall_shelf)
  - at(newspaper, hall_shelf)
  - at(blue_mug, sitting_room)
  - at(dinner_plate, sitting_room)
  - powered(television)
  - open(kitchen_window)
  - open(curtains)
