{
 "start_from": null,
 "validation_share": 0,
 "network": {
  "image_encoder": "test_resnet",
  "heatmap_encoder": "test_resnet",
  "text_encoder": "text",
  "image_size": 64,
  "heatmap_size": 64,
  "sigma": 6,
  "width": 32,
  "heads": 2,
  "feedforward_width": 64,
  "encoder_layers": 1,
  "decoder_layers": 2,
  "object_queries": 2,
  "gesture_queries": 2,
  "injection": "feature",
  "heatmap": "merged"
 },
 "schedule": {
  "epochs": 10,
  "batch_size": 2,
  "precision": "no"
 }
}
