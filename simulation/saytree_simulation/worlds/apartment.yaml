# A two-bedroom flat. The living room has the nine painting locations of Kim et al.'s case study. Metres and radians.
entities:
  living_room: {is: [location, room], stance: [8.13, 6.39, 1.5708]}
  hall: {is: [location, room], stance: [8.6, 9.55, 0]}
  kitchen: {is: [location, room], stance: [11.4, 12.4, 1.5708]}
  bedroom: {is: [location, room], stance: [6.3, 12.2, 1.5708]}
  small_bedroom: {is: [location, room], stance: [15.1, 9.55, 0]}
  location_1: {is: [location, wall], stance: [5.2, 5.38, 3.14]}
  location_2: {is: [location, wall], stance: [5.2, 7.3, 3.14]}
  location_3: {is: [location, wall], stance: [6.46, 7.32, 1.5707]}
  location_4: {is: [location, wall], stance: [10.7, 7.32, 1.5707]}
  location_5: {is: [location, wall], stance: [12.29, 5.88, 0]}
  location_6: {is: [location, wall], stance: [12.3, 5.2, -1.5707]}
  location_7: {is: [location, wall], stance: [10.86, 5.2, -1.5707]}
  location_8: {is: [location, wall], stance: [7.86, 5.2, -1.5707]}
  location_9: {is: [location, wall], stance: [5.42, 5.2, -1.5707]}
building:
  start: [6.0, 9.55, 0]
  walls:
    # The outer walls
    - {outline: [[4.0, 4.0], [13.49, 4.0], [13.49, 4.2], [4.0, 4.2]]}
    - {outline: [[4.0, 4.2], [4.2, 4.2], [4.2, 14.8], [4.0, 14.8]]}
    - {outline: [[4.0, 14.8], [13.49, 14.8], [13.49, 15.0], [4.0, 15.0]]}
    - {outline: [[13.29, 4.2], [13.49, 4.2], [13.49, 8.8], [13.29, 8.8]]}
    - {outline: [[13.29, 10.3], [13.49, 10.3], [13.49, 14.8], [13.29, 14.8]]}
    - {outline: [[13.49, 7.0], [18.0, 7.0], [18.0, 7.2], [13.49, 7.2]]}
    - {outline: [[17.8, 7.2], [18.0, 7.2], [18.0, 11.8], [17.8, 11.8]]}
    - {outline: [[13.49, 11.8], [18.0, 11.8], [18.0, 12.0], [13.49, 12.0]]}
    # Between the living room and the hall
    - {outline: [[4.2, 8.32], [7.8, 8.32], [7.8, 8.44], [4.2, 8.44]]}
    - {outline: [[9.4, 8.32], [13.29, 8.32], [13.29, 8.44], [9.4, 8.44]]}
    # Between the hall, the bedroom and the kitchen
    - {outline: [[4.2, 10.66], [5.55, 10.66], [5.55, 10.78], [4.2, 10.78]]}
    - {outline: [[7.05, 10.66], [10.65, 10.66], [10.65, 10.78], [7.05, 10.78]]}
    - {outline: [[12.15, 10.66], [13.29, 10.66], [13.29, 10.78], [12.15, 10.78]]}
    - {outline: [[8.7, 10.78], [8.82, 10.78], [8.82, 14.8], [8.7, 14.8]]}
    # Lintels over the doorways
    - {outline: [[7.8, 8.32], [9.4, 8.32], [9.4, 8.44], [7.8, 8.44]], bottom: 2.1}
    - {outline: [[5.55, 10.66], [7.05, 10.66], [7.05, 10.78], [5.55, 10.78]], bottom: 2.1}
    - {outline: [[10.65, 10.66], [12.15, 10.66], [12.15, 10.78], [10.65, 10.78]], bottom: 2.1}
    - {outline: [[13.29, 8.8], [13.49, 8.8], [13.49, 10.3], [13.29, 10.3]], bottom: 2.1}
    # Furniture
    - {outline: [[12.49, 7.72], [13.29, 7.72], [13.29, 8.32], [12.49, 8.32]], top: 0.9}  # a chest of drawers in the living room
    - {outline: [[4.2, 13.3], [6.2, 13.3], [6.2, 14.8], [4.2, 14.8]], top: 0.55}  # a bed
    - {outline: [[8.1, 12.8], [8.7, 12.8], [8.7, 14.8], [8.1, 14.8]], top: 2.0}  # a wardrobe
    - {outline: [[8.82, 14.2], [13.29, 14.2], [13.29, 14.8], [8.82, 14.8]], top: 0.9}  # the kitchen counter
    - {outline: [[8.82, 11.6], [9.72, 11.6], [9.72, 13.0], [8.82, 13.0]], top: 0.75}  # the kitchen table
    - {outline: [[16.8, 7.2], [17.8, 7.2], [17.8, 9.2], [16.8, 9.2]], top: 0.55}  # a single bed
