entities:
  bath_towel: {is: [item, linen, towel], about: large and white}
  beach_towel: {is: [item, linen, towel], about: blue with stripes}
  feather_pillow: {is: [item, linen, pillow, soft]}
  foam_pillow: {is: [item, linen, pillow, firm, hypoallergenic]}
  shampoo: {is: [item, toiletry]}
  toothbrush: {is: [item, toiletry]}
  razor: {is: [item, toiletry]}
  mineral_water: {is: [item, drink]}
  lemonade: {is: [item, drink, sugary]}
  beer: {is: [item, drink, alcoholic]}
  red_wine: {is: [item, drink, alcoholic]}
  club_sandwich: {is: [item, food], about: chicken and bacon}
  green_salad: {is: [item, food, vegetarian]}
  phone_charger: {is: [item]}
  umbrella: {is: [item]}
  suitcase: {is: [item], aka: [luggage]}
  room_101: {is: [place, room], aka: [me, here, my room], about: the room of the guest who speaks}
  room_102: {is: [place, room]}
  room_204: {is: [place, room]}
  lobby: {is: [place, room]}
  reception: {is: [place], aka: [front desk]}
  housekeeping_closet: {is: [place]}
  kitchen: {is: [place]}
  laundry: {is: [place]}
  gym_door: {is: [door]}
  terrace_door: {is: [door]}
  concierge: {is: [staff], about: books taxis and tickets}
  plumber: {is: [staff], about: fixes leaks and drains}
  manager: {is: [staff]}
  heater: {is: [device]}
  television: {is: [device], aka: [TV]}
  fountain: {is: [device]}
facts:
  - near(reception)
  - locked(gym_door)
  - running(fountain)
  - running(television)
  - at(bath_towel, housekeeping_closet)
  - at(beach_towel, housekeeping_closet)
  - at(feather_pillow, housekeeping_closet)
  - at(foam_pillow, housekeeping_closet)
  - at(shampoo, housekeeping_closet)
  - at(toothbrush, housekeeping_closet)
  - at(razor, housekeeping_closet)
  - at(mineral_water, kitchen)
  - at(lemonade, kitchen)
  - at(beer, kitchen)
  - at(red_wine, kitchen)
  - at(club_sandwich, kitchen)
  - at(green_salad, kitchen)
  - at(phone_charger, reception)
  - at(umbrella, reception)
  - at(suitcase, lobby)
