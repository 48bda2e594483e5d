entities:
  red_onion: {is: [thing, produce, vegetable, onion]}
  white_onion: {is: [thing, produce, vegetable, onion]}
  carrot: {is: [thing, produce, vegetable]}
  courgette: {is: [thing, produce, vegetable], aka: [zucchini]}
  apple: {is: [thing, produce, fruit, sweet]}
  lemon: {is: [thing, produce, fruit, citrus, sour]}
  lentil_soup: {is: [thing, meal, vegan]}
  chicken_curry: {is: [thing, meal, spicy, meat]}
  lasagne: {is: [thing, meal, meat], about: made with beef}
  milk: {is: [thing, drink, dairy]}
  iced_tea: {is: [thing, drink, sweet]}
  sparkling_water: {is: [thing, drink, fizzy]}
  butter: {is: [thing, dairy]}
  salt: {is: [thing, seasoning]}
  corkscrew: {is: [thing, utensil], about: opens wine bottles}
  blue_mug: {is: [thing, dish, mug]}
  green_mug: {is: [thing, dish, mug]}
  plate: {is: [thing, dish]}
  frying_pan: {is: [thing, dish], aka: [skillet]}
  dining_table: {is: [spot, surface], aka: [me, here, table], about: where the speaker sits}
  counter: {is: [spot, surface], aka: [worktop]}
  fridge: {is: [spot]}
  cupboard: {is: [spot]}
  sink: {is: [spot]}
  bin: {is: [spot], aka: [trash]}
  oven: {is: [appliance]}
  kettle: {is: [appliance], about: boils water}
  cooker_hood: {is: [appliance], aka: [extractor fan], about: clears smoke and steam}
facts:
  - near(sink)
  - switched_on(oven)
  - at(red_onion, counter)
  - at(white_onion, counter)
  - at(apple, counter)
  - at(lemon, counter)
  - at(butter, counter)
  - at(carrot, fridge)
  - at(courgette, fridge)
  - at(lentil_soup, fridge)
  - at(chicken_curry, fridge)
  - at(lasagne, fridge)
  - at(milk, fridge)
  - at(iced_tea, fridge)
  - at(sparkling_water, fridge)
  - at(salt, cupboard)
  - at(corkscrew, cupboard)
  - at(plate, cupboard)
  - at(blue_mug, sink)
  - at(green_mug, sink)
  - at(frying_pan, sink)
