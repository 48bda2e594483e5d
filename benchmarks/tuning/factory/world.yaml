entities:
  lathe_1: {is: [station, machine, equipment, lathe], about: the old manual lathe}
  lathe_2: {is: [station, machine, equipment, lathe], about: the CNC lathe}
  mill: {is: [station, machine, equipment], aka: [Haas]}
  bandsaw: {is: [station, machine, equipment], aka: [saw]}
  workbench: {is: [station], aka: [here, me, my bench], about: where the speaker works}
  tool_crib: {is: [station], about: where tools are kept}
  parts_rack: {is: [station]}
  qc_table: {is: [station], aka: [quality control]}
  shipping: {is: [station], aka: [dispatch]}
  scrap_bin: {is: [station]}
  fume_extractor: {is: [equipment], about: draws smoke and mist out of the shop}
  compressor: {is: [equipment], about: supplies the air lines}
  conveyor: {is: [equipment], aka: [belt]}
  long_shaft: {is: [load, part, shaft, steel]}
  short_shaft: {is: [load, part, shaft, steel]}
  bracket_a: {is: [load, part, bracket, aluminium]}
  bracket_b: {is: [load, part, bracket, aluminium]}
  bracket_c: {is: [load, part, bracket, steel]}
  bushing: {is: [load, part, brass]}
  flange: {is: [load, part, cast_iron, cracked]}
  spur_gear: {is: [load, part, nylon], about: rush order for Henderson}
  calipers: {is: [load, tool, measuring_tool], aka: [vernier]}
  micrometer: {is: [load, tool, measuring_tool], aka: [mic]}
  torque_wrench: {is: [load, tool, wrench], about: tightens bolts to a set torque}
  adjustable_wrench: {is: [load, tool, wrench]}
  mallet: {is: [load, tool], about: soft rubber hammer}
  m8_tap: {is: [load, tool], about: cuts threads in holes}
  goggles: {is: [load, ppe], about: eye protection}
  ear_defenders: {is: [load, ppe], about: hearing protection}
  gloves: {is: [load, ppe]}
facts:
  - near(tool_crib)
  - located(long_shaft, lathe_2)
  - located(short_shaft, parts_rack)
  - located(bracket_a, parts_rack)
  - located(bracket_b, parts_rack)
  - located(bracket_c, parts_rack)
  - located(bushing, qc_table)
  - located(flange, parts_rack)
  - located(spur_gear, mill)
  - located(calipers, tool_crib)
  - located(micrometer, tool_crib)
  - located(torque_wrench, tool_crib)
  - located(adjustable_wrench, tool_crib)
  - located(mallet, tool_crib)
  - located(m8_tap, tool_crib)
  - located(goggles, tool_crib)
  - located(ear_defenders, tool_crib)
  - located(gloves, tool_crib)
  - running(conveyor)
  - running(bandsaw)
