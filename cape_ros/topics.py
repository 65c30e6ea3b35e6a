"""The names and the QoS of our own topics."""

from rclpy.qos import QoSProfile

from cape_model.pipeline.mute import MUTE_TOPIC

REFERENT_BOX = "referent_box"
REFERENT_OVERLAY = "referent_overlay"
REFERENT_POINT = "referent_point"
REFERENT_MARKERS = "referent_markers"
REFERENT_DETECTIONS = "referent_detections"
REFERENTS = "referents"
REFERENT_MASK = "referent_mask"
REFERENT_CLOUD = "referent_cloud"
REFERENT_TRACK = "referent_track"
REFERENT_QUESTION = "referent_question"
REFERENT_SPEECH = "referent_speech"
REFERENT_LOOK_AT = "referent_look_at"
FIND_REFERENT = "find_referent"
RESOLVE_REFERENT = "resolve_referent"
TEACH_OBJECT = "teach_object"
MUTE = MUTE_TOPIC
POINTING = "pointing"
KEYFRAMES = "referent_keyframes"
HEATMAP_H2F = "heatmap_h2f"
HEATMAP_W2F = "heatmap_w2f"

# All reliable and volatile, which suits reliable and best-effort subscribers alike.
SENTENCE_QOS = QoSProfile(depth=256)
KEYFRAME_QOS = QoSProfile(depth=10)  # DDS keeps room for an image in each place.
VIEW_QOS = QoSProfile(depth=5)
