entities:
  aisle_1: {is: [location, aisle], aka: [produce aisle], about: fruit and vegetables}
  aisle_2: {is: [location, aisle], aka: [dairy aisle]}
  aisle_3: {is: [location, aisle], aka: [bakery aisle]}
  aisle_4: {is: [location, aisle], aka: [drinks aisle]}
  aisle_5: {is: [location, aisle], aka: [household aisle]}
  service_desk: {is: [location], aka: [here, me], about: where the speaker stands}
  stockroom: {is: [location], aka: [the back]}
  promo_stand: {is: [location], aka: [end cap]}
  waste_cage: {is: [location], about: where spoiled or damaged goods go}
  till_1: {is: [location, checkout, staffed]}
  till_2: {is: [location, checkout, staffed]}
  self_checkout: {is: [location, checkout]}
  whole_milk: {is: [product, milk, dairy]}
  oat_milk: {is: [product, milk, dairy_free]}
  cheddar: {is: [product, cheese, dairy]}
  yogurt: {is: [product, dairy, expired]}
  apples: {is: [product, fruit]}
  lemons: {is: [product, fruit, citrus]}
  strawberries: {is: [product, fruit, expires_today]}
  carrots: {is: [product, vegetable]}
  baguette: {is: [product, bread, expires_today]}
  rice_loaf: {is: [product, bread, gluten_free]}
  cola: {is: [product, soft_drink, sugary]}
  sparkling_water: {is: [product, soft_drink, sugar_free]}
  merlot: {is: [product, wine, red, alcoholic]}
  chardonnay: {is: [product, wine, white, alcoholic]}
  dish_soap: {is: [product], aka: [washing-up liquid]}
  aa_batteries: {is: [product]}
  nappies: {is: [product], aka: [diapers], about: for babies}
  umbrella: {is: [product]}
  priya: {is: [staff], about: duty manager}
  marcus: {is: [staff], about: security guard}
  olga: {is: [staff], about: first aider}
facts:
  - near(service_desk)
  - at(whole_milk, aisle_2)
  - at(oat_milk, aisle_2)
  - at(cheddar, stockroom)
  - at(yogurt, aisle_2)
  - at(apples, aisle_1)
  - at(lemons, aisle_1)
  - at(strawberries, aisle_1)
  - at(carrots, aisle_1)
  - at(baguette, aisle_3)
  - at(rice_loaf, aisle_3)
  - at(cola, aisle_4)
  - at(sparkling_water, aisle_4)
  - at(merlot, aisle_4)
  - at(chardonnay, aisle_4)
  - at(dish_soap, aisle_5)
  - at(aa_batteries, aisle_5)
  - at(nappies, aisle_5)
  - at(umbrella, stockroom)
  - lane_open(till_1)
