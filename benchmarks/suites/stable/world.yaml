entities:
  bramble: {is: [horse, mare], about: chestnut with a white blaze}
  willow: {is: [horse, mare], about: dappled grey}
  major: {is: [horse, gelding], about: tall and black}
  pickle: {is: [horse, pony], about: little Shetland}
  jumping_saddle: {is: [load, tack, saddle], about: brown leather}
  dressage_saddle: {is: [load, tack, saddle], about: black leather}
  bridle: {is: [load, tack]}
  halter: {is: [load, tack], aka: [headcollar]}
  turnout_rug: {is: [load, rug, waterproof], about: keeps the rain off}
  fleece_rug: {is: [load, rug], aka: [cooler]}
  hay_bale: {is: [load, forage]}
  carrots: {is: [load, treat, vegetable]}
  apples: {is: [load, treat, fruit]}
  sugar_lumps: {is: [load, treat]}
  hoof_pick: {is: [load, tool], about: gets stones out of hooves}
  pitchfork: {is: [load, tool]}
  helmet: {is: [load], aka: [riding hat], about: protects the rider's head}
  mounting_block: {is: [place], aka: [me, here], about: where the person who speaks stands}
  tack_room: {is: [place]}
  feed_room: {is: [place]}
  barn: {is: [place]}
  stall_1: {is: [place, stall]}
  stall_2: {is: [place, stall]}
  stall_3: {is: [place, stall]}
  arena: {is: [place, ground], aka: [manege]}
  round_pen: {is: [place, ground]}
  paddock_trough: {is: [trough]}
  yard_trough: {is: [trough]}
  road_gate: {is: [gate], aka: [main gate]}
  paddock_gate: {is: [gate]}
  vet: {is: [contact], about: treats sick or injured horses}
  farrier: {is: [contact], aka: [blacksmith], about: fits horseshoes}
facts:
  - near(barn)
  - shut(road_gate)
  - at(jumping_saddle, tack_room)
  - at(dressage_saddle, tack_room)
  - at(bridle, tack_room)
  - at(halter, stall_2)
  - at(turnout_rug, tack_room)
  - at(fleece_rug, tack_room)
  - at(hay_bale, barn)
  - at(carrots, feed_room)
  - at(apples, feed_room)
  - at(sugar_lumps, feed_room)
  - at(hoof_pick, tack_room)
  - at(pitchfork, barn)
  - at(helmet, arena)
