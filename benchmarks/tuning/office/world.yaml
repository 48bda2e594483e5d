entities:
  cola: {is: [item, drink, soda], about: can of caffeinated cola}
  ginger_ale: {is: [item, drink, soda]}
  lemon_soda: {is: [item, drink, soda]}
  iced_coffee: {is: [item, drink]}
  mineral_water: {is: [item, drink], about: sugar-free}
  salted_crisps: {is: [item, snack, crisps]}
  chilli_crisps: {is: [item, snack, crisps]}
  protein_bar: {is: [item, snack]}
  chocolate: {is: [item, snack]}
  peach: {is: [item, snack, fruit]}
  grapes: {is: [item, snack, fruit]}
  cloth: {is: [item]}
  scissors: {is: [item, tool]}
  stapler: {is: [item, tool]}
  screwdriver: {is: [item, tool]}
  phone_charger: {is: [item]}
  visitor: {is: [place], aka: [me, here]}
  left_counter: {is: [place, counter]}
  right_counter: {is: [place, counter]}
  meeting_table: {is: [place]}
  cupboard: {is: [place]}
  recycling: {is: [place], aka: [trash]}
facts:
  - near(visitor)
  - at(cola, meeting_table) and at(ginger_ale, left_counter) and at(lemon_soda, left_counter)
  - at(iced_coffee, right_counter) and at(mineral_water, meeting_table) and at(salted_crisps, cupboard)
  - at(chilli_crisps, cupboard) and at(protein_bar, cupboard) and at(chocolate, right_counter)
  - at(peach, meeting_table) and at(grapes, left_counter) and at(cloth, cupboard) and at(scissors, cupboard)
  - at(stapler, right_counter) and at(screwdriver, cupboard) and at(phone_charger, cupboard)
