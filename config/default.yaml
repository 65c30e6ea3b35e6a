# Every setting, at its default. Copy this file, and keep only what you change.

# The camera: `sensor_msgs/Image` or `sensor_msgs/CompressedImage`.
image_topic: "camera/color/image_raw"

# What was said: `std_msgs/String`, or a recogniser's own type.
transcript_topic: "speech/transcript"

# Sound for `speech_node`, as either `audio_common_msgs` has it. Empty for none.
audio_topic: ""

# The microphone of `speech_node`: `default`, or a device's number or name. Empty for none.
microphone: ""

# Depth, raw or `compressedDepth`. Empty for none.
depth_topic: ""

# The colour camera's `CameraInfo`. If empty, `camera_info` beside the image.
camera_info_topic: ""

# A training run's folder or hub id. It replaces the shipped pair.
checkpoint: ""

# The folder of taught objects. If empty, `~/.local/share/cape/objects`.
objects: ""

# What people call the robot, separated by commas.
robot_names: ""

# The parser's encoder: a hub id, or a folder, which may hold its own `head.safetensors`.
parser_model: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# The TF frame for positions. If empty, the camera's.
target_frame: ""

# `auto` (CUDA, else the CPU), `cpu`, `cuda` or `cuda:N`.
device: "auto"

# `confidence_only`, `clip_top1`, `clip_top2`, `clip_fusion`, `cape` or `both_lines`. `auto` is
# `cape`.
ensemble: "auto"

pose:
  # Frames analysed per second.
  rate: 10.0
  # The score from which an arm counts as pointing.
  threshold: 0.5
  # How many people are looked for. Each one costs time.
  max_people: 3
  # Seconds that an arm must be out and steady.
  hold_time: 0.3
  # How far a steady wrist may drift, in arm lengths.
  hold_tolerance: 0.1
  # Images sent on per second while a point is held.
  held_keyframe_rate: 4.0
  # Images sent on per second otherwise.
  idle_keyframe_rate: 1.0

timeline:
  # Seconds for which a point that has ended, or a frame, can still be used.
  max_age: 3.0
  # Seconds that a transcript waits for lagging keyframes, or for a rising arm if it has no point.
  max_wait: 1.0
  # Seconds from a point to its text, for a recogniser that gives no times.
  transcript_delay: 1.0
  # The longest pause between two pieces of one sentence. 0 joins none.
  join_pause: 1.0
  # Keyframes lag if the newest is this many seconds older than the transcript.
  max_lag: 0.3
  # Seconds for which muting outlasts the robot's speech.
  mute_tail: 1.0
  # Seconds by which a depth image's stamp may differ from the colour image's.
  max_depth_offset: 0.5
  # The cap on each buffer of frames.
  buffer_megabytes: 256

detector:
  # A DETR, OWL-ViT, OWLv2 or Grounding DINO: a hub id or a folder.
  model: "facebook/detr-resnet-50"
  # The OWL-ViT that gives a DETR a second opinion and any noun. Empty for none.
  second_model: "google/owlvit-base-patch32"
  # With both models, OWL-ViT answers first. DETR joins it `when_unsure` or `always`.
  second_look: "when_unsure"
  # Which line's network runs: `both`, `h2f` or `w2f`.
  lines: "both"
  # The text model that matches nouns to classes: a hub id or a folder.
  embedding_model: "sentence-transformers/all-MiniLM-L6-v2"
  # Whether DETR looks again along a distant point in a large image.
  zoom: true
  # The short side of DETR's input. Less is faster and misses more.
  image_size: 600

scorer:
  # A SigLIP 2, an open_clip model or a DBNet run: a hub id or a folder. Only the default and
  # `laion/CLIP-ViT-B-32-laion2B-s34B-b79K` may fail to load.
  model: "google/siglip2-base-patch16-224"
  # What `clip_fusion` multiplies a score by, from 0 to 1; `auto` is fitted.
  weight: "auto"
  # The confidence from which `clip_top2` considers a line's second box; `auto` is fitted.
  runner_up_threshold: "auto"
  # The share of the image under which `cape` treats an object as small; `auto` is fitted.
  small_area: "auto"

answer:
  # Below this confidence the status is `NOT_FOUND`.
  min_confidence: 0.05
  # Below this confidence the status is `AMBIGUOUS`.
  resolved_confidence: 0.7
  # The answer is `AMBIGUOUS` if another box has this share of its confidence; half of it if nobody
  # points.
  ambiguity_ratio: 0.7
  # How many other candidates an answer lists.
  max_alternatives: 4

dialogue:
  # Seconds from a request to the reply to its question.
  reply_time: 20.0
  # Seconds for which "it" means the thing that was last spoken of.
  it_time: 60.0
  # Seconds from any other answered request to its correction.
  correction_time: 10.0

space:
  # Whether an answer has the referent's outline. It then waits for the mask.
  outline: false
  # Whether `referents` is measured on masks with no mask or cloud subscriber.
  always_mask: false
  # A SAM 2 on the hub or in a folder.
  mask_model: "facebook/sam2.1-hiera-tiny"
  # `raw` uses `K` and the distortion, `rectified` uses `P`. `auto` is `rectified` if the image
  # topic's name has `rect` in it.
  image: "auto"
  # Whether to take the depth as aligned, whatever its calibration and the picture say.
  depth_is_aligned: false
  # Metres in one count of integer depth: 0.00025 for a raw RealSense L515.
  depth_unit: 0.001
  # The side of the camera's image that is up in the room. `auto` asks TF.
  image_up: "auto"
  # The TF frame in which things stay put, such as `odom`. If empty while `target_frame` is set,
  # `odom` if TF has it, and else `target_frame`.
  fixed_frame: ""
  # Seconds after an image for which an answer waits for its transform.
  transform_wait: 0.3

search:
  # Seconds that an answer waits for the camera to reach each place on `referent_look_at`, while
  # that has a subscriber.
  wait: 5.0
  # Seconds for which a view from before a request is remembered.
  max_age: 300.0
  # Remembered views that one request may weigh. Each costs a pass of the detectors.
  max_views: 6
  # The cap on the remembered views.
  buffer_megabytes: 128

speech:
  # A multilingual Whisper for transformers: a hub id or a folder.
  model: "openai/whisper-base"
  # The languages that people may speak, separated by commas.
  languages: "en, de, es, fr, it, ja"
  # Seconds of silence that end a sentence.
  pause: 0.6
  # The score from which a sound counts as a voice.
  voice_threshold: 0.5

speed:
  # `auto` (OpenVINO on a CPU; half precision and CUDA graphs on a GPU), or `eager` (fp32 PyTorch).
  runtime: "auto"
  # Whether most layers of the models run in int8 on an x86 CPU.
  int8: true
  # CPU threads for a look. 0 leaves the pose node one core of three or more.
  threads: 0
  # Whether the detector starts on a held point before the words.
  look_ahead: true
