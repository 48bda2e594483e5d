entities:
  atlas: {is: [item, book], about: large book of maps}
  french_dictionary: {is: [item, book, dictionary]}
  spanish_dictionary: {is: [item, book, dictionary]}
  red_paint: {is: [item, paint, art_supply]}
  blue_paint: {is: [item, paint, art_supply]}
  glue: {is: [item, art_supply], about: for sticking paper}
  scissors: {is: [item, art_supply, sharp], about: for cutting paper}
  football: {is: [item, ball, sports_gear], about: black and white}
  basketball: {is: [item, ball, sports_gear], about: orange}
  skipping_rope: {is: [item, sports_gear], aka: [jump rope]}
  calculator: {is: [item]}
  first_aid_kit: {is: [item], about: plasters and bandages for cuts and grazes}
  timetable: {is: [item, sheet], aka: [schedule]}
  seating_plan: {is: [item, sheet]}
  teachers_desk: {is: [place], aka: [me, here, my desk], about: where the teacher who speaks sits}
  windowsill: {is: [place]}
  supply_cupboard: {is: [place]}
  library: {is: [place]}
  gym: {is: [place], aka: [sports hall]}
  office: {is: [place], aka: [reception]}
  art_room: {is: [place]}
  whiteboard: {is: [board]}
  chalkboard: {is: [board], aka: [blackboard]}
  projector: {is: [device], about: shows slides and films}
  heater: {is: [device], about: warms the classroom}
  fan: {is: [device], about: cools the classroom}
  playground_door: {is: [door]}
  corridor_door: {is: [door]}
  geranium: {is: [plant], about: has pink flowers}
  cactus: {is: [plant], about: small and prickly}
  bean_seedlings: {is: [plant]}
  caretaker: {is: [staff], aka: [janitor], about: does repairs and mops up spills}
  nurse: {is: [staff], about: looks after sick children}
  head_teacher: {is: [staff], aka: [principal]}
facts:
  - near(teachers_desk)
  - locked(playground_door)
  - powered(projector)
  - at(atlas, library)
  - at(french_dictionary, library)
  - at(spanish_dictionary, teachers_desk)
  - at(red_paint, supply_cupboard)
  - at(blue_paint, supply_cupboard)
  - at(glue, supply_cupboard)
  - at(scissors, art_room)
  - at(football, gym)
  - at(basketball, gym)
  - at(skipping_rope, gym)
  - at(calculator, windowsill)
  - at(first_aid_kit, office)
  - at(timetable, office)
  - at(seating_plan, teachers_desk)
