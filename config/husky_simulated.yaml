# The simulated Husky as a ROS robot. simulation.launch.py gives this file to the simulator and to the bridges.
namespace: sim  # so that a simulation, which approves its own plans, never reaches a real robot's servers
use_sim_time: true
timeouts: {startup: 60, server: 20, stop: 20, sensor: 2, heartbeat: 5}  # it shares a computer with the model
stops:
  emergency_stop:
    topic: {name: platform/emergency_stop, reliability: reliable, durability: transient_local}
joints: {topic: platform/joint_states}
base:
  footprint: [0.99, 0.67]
  odometry: platform/odom/filtered
  keep_out: {}
arm:
  joints:
    - arm_0_shoulder_pan_joint
    - arm_0_shoulder_lift_joint
    - arm_0_elbow_joint
    - arm_0_wrist_1_joint
    - arm_0_wrist_2_joint
    - arm_0_wrist_3_joint
  home: &stowed [0, -2.75, 1.85, 0.9, 1.5708, 3.1416]
  posture_tolerance: 0.02
  tool_frame: arm_0_tool0
  moveit: {group: arm_0, chest: *stowed, speed: 1.0, straight_speed: 1.0}
painter:
  offset: {xyz: [0, 0, 0.3], rpy: [0, -1.5708, 1.5708]}
  unfolded: [0, -1.994, 1.999, -0.005, 1.5708, 3.1416]
  roller: {width: 0.45, lowest: 0.45, highest: 1.45, ready: [0.85, 0, 1.3], speed: 0.3, press: 15, max_force: 50}
  force: {topic: manipulators/wrench, max_age: 2}
  max_speed: 0.5
lidar: {topic: sensors/lidar2d_0/scan, timeout: 20}
people: {topic: people}
