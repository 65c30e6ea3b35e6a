rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 0
  files:
  - duration:
      nanoseconds: 0
    message_count: 1
    path: referents.mcap
    starting_time:
      nanoseconds_since_epoch: 1700000001000000000
  message_count: 1
  relative_file_paths:
  - referents.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1700000001000000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /referents
      offered_qos_profiles: []
      serialization_format: cdr
      type: cape_ros/msg/Referents
      type_description_hash: 
        RIHS01_17baa633afe26502cb27ee3804ba21ecd9b7c0d295c35b032dd46b38042e6cf2
  version: 9
