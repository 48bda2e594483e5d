entities:
  basil: {is: [object, movable, plant, herb]}
  mint: {is: [object, movable, plant, herb]}
  coriander: {is: [object, movable, plant, herb], aka: [cilantro]}
  cherry_tomato: {is: [object, movable, plant, vegetable, tomato], about: small yellow fruit}
  beef_tomato: {is: [object, movable, plant, vegetable, tomato], about: large red fruit}
  aubergine: {is: [object, movable, plant, vegetable], aka: [eggplant]}
  orchid: {is: [object, movable, plant, flower], about: white blooms}
  geranium: {is: [object, movable, plant, flower], about: pink blooms}
  cactus: {is: [object, movable, plant, succulent, spiny]}
  aloe: {is: [object, movable, plant, succulent]}
  lemon_tree: {is: [object, plant, tree], about: planted in the ground}
  trowel: {is: [object, movable, tool], about: for digging}
  secateurs: {is: [object, movable, tool], aka: [clippers], about: for cutting stems}
  hand_rake: {is: [object, movable, tool]}
  gloves: {is: [object, movable]}
  twine: {is: [object, movable], aka: [string]}
  north_bench: {is: [zone, bench, shady]}
  south_bench: {is: [zone, bench, sunny]}
  potting_table: {is: [zone], aka: [me, here], about: where the gardener who speaks works}
  border: {is: [zone]}
  shed: {is: [zone]}
  compost_heap: {is: [zone]}
  roof_vent: {is: [vent]}
  side_vent: {is: [vent]}
  grow_lights: {is: [equipment]}
  mister: {is: [equipment], about: raises the humidity}
  fan: {is: [equipment]}
  heater: {is: [equipment]}
facts:
  - near(shed)
  - vent_open(side_vent)
  - powered(fan)
  - located(basil, north_bench)
  - located(mint, north_bench)
  - located(coriander, north_bench)
  - located(orchid, north_bench)
  - located(cherry_tomato, south_bench)
  - located(beef_tomato, south_bench)
  - located(aubergine, south_bench)
  - located(cactus, south_bench)
  - located(aloe, south_bench)
  - located(geranium, border)
  - located(lemon_tree, border)
  - located(trowel, shed)
  - located(secateurs, shed)
  - located(hand_rake, shed)
  - located(gloves, shed)
  - located(twine, shed)
