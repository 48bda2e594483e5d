facts:
  near: {args: [location], means: the robot is at the location}
  at: {args: [product, location], means: the product is at the location}
  carrying: {args: [product], means: the product is in the robot's basket}
  reduced: {args: [product], means: the product has a markdown sticker}
  mopped: {args: [aisle], means: the aisle's floor has been mopped}
  audited: {args: [aisle], means: the aisle's stock has been counted}
  lane_open: {args: [checkout], means: the checkout is open to customers}
  paged: {args: [staff], means: the staff member has been called over the speakers}
behaviors:
  DriveTo: {type: action, tag: navigate to a store location, example: "go to {location}", ports: {location: location}, effects: not near(_) and near(location)}
  PickProduct: {type: action, tag: take a product into the basket, example: "grab the {product}", ports: {product: product, location: location}, requires: "near(location) and at(product, location) and not carrying(_)", effects: "carrying(product) and not at(product, location)"}
  DropOffProduct: {type: action, tag: unload the product at a location, example: "take the {product} to {location}", ports: {product: product, location: location}, requires: near(location) and carrying(product), effects: "at(product, location) and not carrying(product)"}
  ApplyMarkdown: {type: action, tag: put a reduced-price sticker on a product, example: "mark down the {product}", ports: {product: product, location: location}, requires: "near(location) and at(product, location)", effects: reduced(product)}
  ScrubAisle: {type: action, tag: mop the floor of an aisle, example: "mop {aisle}", ports: {aisle: aisle}, requires: near(aisle), effects: mopped(aisle)}
  InventoryScan: {type: action, tag: scan the shelves and count the stock, example: "count the stock in {aisle}", ports: {aisle: aisle}, requires: near(aisle), effects: audited(aisle)}
  OpenLane: {type: action, tag: open a checkout to customers, example: "open {checkout}", ports: {checkout: checkout}, effects: lane_open(checkout)}
  CloseLane: {type: action, tag: close a checkout, ports: {checkout: checkout}, effects: not lane_open(checkout)}
  PageStaff: {type: action, tag: call a member of staff over the speakers, example: "page {staff}", ports: {staff: staff}, effects: paged(staff)}
