# A Clearpath Husky A200 with a UR5 and a Robotiq 2F-85, under Nav2 and MoveIt 2.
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
  # keep_out: {}  # once the costmaps have a KeepoutFilter, which Clearpath's demos do not
arm:
  joints:
    - arm_0_shoulder_pan_joint
    - arm_0_shoulder_lift_joint
    - arm_0_elbow_joint
    - arm_0_wrist_1_joint
    - arm_0_wrist_2_joint
    - arm_0_wrist_3_joint
  home: &home [0, -1.5707, 1.5707, -1.5707, -1.5707, 0]
  tool_frame: arm_0_tool0  # check
  tool_offset: {xyz: [0, 0, 0.16], rpy: [0, 0, 1.5708]}  # check
  workspace:  # check: it depends on where the arm is mounted
    - {heading: 0.0, left: 0.0, ahead: [0.65, 0.95]}
    - {heading: 0.4, left: 0.1, ahead: [0.65, 0.9]}
    - {heading: -0.4, left: -0.1, ahead: [0.65, 0.9]}
  moveit:
    group: arm_0
    chest: *home
    touch_links:  # check
      - arm_0_gripper_robotiq_85_left_finger_tip_link
      - arm_0_gripper_robotiq_85_right_finger_tip_link
gripper:
  joint: arm_0_gripper_robotiq_85_left_knuckle_joint  # check, and that its state has an effort
  action: manipulators/arm_0_gripper_controller/gripper_cmd
  openings: [[0, 0.8], [0.085, 0.0]]
  max_effort: 40
  min_torque: 5  # `saytree ros calibrate` measures this
camera:  # check
  colour: {name: sensors/camera_0/color/image, reliability: best_effort}
  depth: {name: sensors/camera_0/depth/image, reliability: best_effort}
  info: sensors/camera_0/color/camera_info
