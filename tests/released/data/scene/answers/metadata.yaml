rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 10000000000
  files:
  - duration:
      nanoseconds: 10000000000
    message_count: 7
    path: answers.mcap
    starting_time:
      nanoseconds_since_epoch: 1700000000000000000
  message_count: 7
  relative_file_paths:
  - answers.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1700000000000000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /replay_start
      offered_qos_profiles: ''
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 4
    topic_metadata:
      name: /referent_box
      offered_qos_profiles: ''
      serialization_format: cdr
      type: cape_ros/msg/ReferentBox
      type_description_hash: 
        RIHS01_1939c13093d8df4e556b7ffee2022e063a98cb3e46eedb9d1d70518f55a88d26
  - message_count: 2
    topic_metadata:
      name: /referent_overlay
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/Image
      type_description_hash: 
        RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
  version: 8
