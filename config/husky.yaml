# A Clearpath Husky A200 with a UR5 and a paint roller, under Nav2 and MoveIt 2. See also husky_gripper.yaml.
# The names were read from Clearpath's public sources. None of this has run on the robot, and each line marked
# "check" depends on your build or is a guess. `saytree doctor --robot FILE` names what does not match.
namespace: /a200_0000  # check: the robot's serial number. TF is under it too.
stops:
  emergency_stop:
    topic: {name: platform/emergency_stop, reliability: best_effort}
  joystick:
    topic: joy_teleop/cmd_vel
    type: geometry_msgs/msg/TwistStamped  # check: Twist in older releases
  protective_stop:  # check the topic. Modes 1 and 2 are normal and reduced.
    topic: {name: manipulators/io_and_status_controller/safety_mode, reliability: reliable, durability: transient_local}
    type: ur_dashboard_msgs/msg/SafetyMode
    field: mode
    safe: [1, 2]
joints:
  topic: {name: platform/joint_states, reliability: best_effort, depth: 20}
base:
  footprint: [0.99, 0.67]
  odometry: {name: platform/odom/filtered, reliability: best_effort}
  localisation: {max_sigma: 0.5}  # AMCL's own estimate; leave this out under SLAM
  keep_out: {}  # check: no-go zones need a KeepoutFilter in both costmaps, which Clearpath's demos lack
arm:
  joints:
    - arm_0_shoulder_pan_joint
    - arm_0_shoulder_lift_joint
    - arm_0_elbow_joint
    - arm_0_wrist_1_joint
    - arm_0_wrist_2_joint
    - arm_0_wrist_3_joint
  home: &stowed [0, -2.75, 1.85, 0.9, 1.5708, 3.1416]  # check: the simulated robot's, whose arm stands on a column
  tool_frame: arm_0_tool0  # check
  moveit:
    group: arm_0  # check that its URDF has the roller, or MoveIt will plan as if there were none
    chest: *stowed
    straight_speed: 0.5
painter:  # check all of it: these are the simulated roller's figures. It must sit on a spring of about 1 N/mm.
  offset: {xyz: [0, 0, 0.3], rpy: [0, -1.5708, 1.5708]}
  unfolded: [0, -1.994, 1.999, -0.005, 1.5708, 3.1416]
  base_height: 0.13
  roller: {width: 0.45, lowest: 0.45, highest: 1.45, ready: [0.85, 0, 1.3], speed: 0.2, press: 15, max_force: 50}
  force:  # check the topic and the sign. A UR5's own estimate may be too coarse for 15 N.
    topic: manipulators/force_torque_sensor_broadcaster/wrench
lidar:
  topic: sensors/lidar2d_0/scan
people:  # check: Clearpath ships no such detector, so this name is made up
  topic: people
  type: vision_msgs/msg/Detection3DArray
