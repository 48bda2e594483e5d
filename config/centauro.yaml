# IIT's CENTAURO: Nav2 and XBot2's omnisteering for the base, CartesI/O for the right arm, and the Dagana claw.
# The names were read from the robot's public sources. None of this has run on the robot, and each line marked
# "check" is a guess or comes from the simulated model. `saytree doctor --robot FILE` names what does not match.
frames: {base: pelvis}
stops:
  emergency_stop:  # check: relay the robot's stop to this Bool. Nothing moves until it has been heard.
    topic: /emergency_stop
joints:
  topic: {name: /xbotcore/joint_states, reliability: best_effort}  # check the QoS
  type: xbot_msgs/msg/JointState
  position_field: link_position
base:
  footprint: [1.02, 0.84]
  odometry: /odom  # check
  enable: /xbotcore/omnisteering/switch
  nudge: {topic: /omnisteering/cmd_vel}
arm:
  joints: [j_arm2_1, j_arm2_2, j_arm2_3, j_arm2_4, j_arm2_5, j_arm2_6]
  home: [0.520149, -0.320865, -0.274669, -2.23604, -0.0500815, -0.781461]  # check against XBot2's homing
  tool_frame: dagana_2_tcp
  tool_offset: {xyz: [0, 0, 0], rpy: [0, 0, 0]}  # check
  workspace:  # check
    - {heading: 0.0, left: -0.28, ahead: [0.75, 1.0]}
    - {heading: 0.4, left: -0.15, ahead: [0.70, 1.05]}
    - {heading: 0.8, left: -0.05, ahead: [0.70, 1.00]}
    - {heading: -0.4, left: -0.35, ahead: [0.80, 1.00]}
    - {heading: 1.2, left: 0.05, ahead: [0.70, 0.95]}
    - {heading: -0.8, left: -0.38, ahead: [0.80, 0.95]}
  cartesio:
    reach: /cartesian/dagana_2_tcp/reach  # some versions have no /cartesian prefix
    type: cartesian_interface_ros/action/ReachPose  # in older versions, cartesian_interface
    task_base: pelvis  # check against the stack of tasks
    homing: /xbotcore/homing/switch
    chest: {xyz: [0.554, -0.333, 0.271], rpy: [2.826, 1.429, -2.751]}  # check
    heights: [0.6, 1.35]  # check
gripper:
  joint: dagana_2_claw_joint  # check
  command: /xbotcore/gripper/dagana_2/command  # check: these two topics were seen in ROS 1 only
  state:
    topic: {name: /xbotcore/gripper/dagana_2/state, reliability: best_effort}
  openings: [[0, 0], [0.056, 0.346], [0.13, 0.988]]  # check
  max_effort: 5
  effort_sign: 1  # `saytree ros calibrate` measures this, empty_angle and min_torque
  min_torque: 2.5
camera:  # check
  colour: {name: /D435_head_camera/color/image_raw, reliability: best_effort}
  depth: {name: /D435_head_camera/aligned_depth_to_color/image_raw, reliability: best_effort}
  info: /D435_head_camera/color/camera_info
