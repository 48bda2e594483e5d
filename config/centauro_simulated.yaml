# The simulated CENTAURO as a ROS robot. simulation.launch.py gives this file to the simulator and to the bridges.
namespace: sim  # so that a simulation, which approves its own plans, never reaches a real robot's servers
use_sim_time: true
timeouts: {startup: 60, server: 20, stop: 20, sensor: 2, heartbeat: 5}  # it shares a computer with the model
frames: {base: pelvis}
stops:
  emergency_stop:
    topic: {name: emergency_stop, reliability: reliable, durability: transient_local}
base:
  footprint: [1.04, 0.92]
  tolerance: 0.05
  keep_out: {}
arm:
  joints: [torso_yaw, j_arm2_1, j_arm2_2, j_arm2_3, j_arm2_4, j_arm2_5, j_arm2_6]
  home: [0, 0.520149, -0.320865, -0.274669, -2.23604, -0.0500815, -0.781461]
  posture_tolerance: 0.02
  tool_frame: dagana_2_tcp
  workspace:
    - {heading: 0.0, left: -0.28, ahead: [0.75, 1.0]}
    - {heading: 0.4, left: -0.15, ahead: [0.70, 1.05]}
    - {heading: 0.8, left: -0.05, ahead: [0.70, 1.00]}
    - {heading: -0.4, left: -0.35, ahead: [0.80, 1.00]}
    - {heading: 1.2, left: 0.05, ahead: [0.70, 0.95]}
    - {heading: -0.8, left: -0.38, ahead: [0.80, 0.95]}
    - {heading: 1.57, left: 0.12, ahead: [0.70, 0.90]}
    - {heading: -1.2, left: -0.38, ahead: [0.80, 0.90]}
  moveit:
    group: right_arm
    chest: [0, 1.45, -0.3, -1.15, -2.25, 0.3, -0.9]
    speed: 1.0
    straight_speed: 1.0
gripper:
  joint: dagana_2_claw_joint
  action: gripper_controller/gripper_cmd
  openings: [[0, 0], [0.056, 0.346], [0.13, 0.988], [0.19, 1.28]]
  max_effort: 5
  min_torque: 2.5
head:
  action: head_controller/follow_joint_trajectory
  pivot: [0.2, 0, 0.55]
  camera_ahead: 0.106
  pan: {joint: torso_yaw, limit: 0.75}
  tilt: {joint: d435_head_joint, limit: 1.08}
camera:
  colour: {name: camera/color/image_raw, reliability: reliable}
  depth: {name: camera/aligned_depth_to_color/image_raw, reliability: reliable}
  info: camera/color/camera_info
  timeout: 20
