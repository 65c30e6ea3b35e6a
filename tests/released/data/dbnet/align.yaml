{
 "base": "dbnet-small",
 "pretrained": false,
 "network": {
  "backbone": "test_resnet",
  "image_size": 128,
  "text_width": 8,
  "pooling": "align",
  "pool_size": 6,
  "normalise_regions": true
 },
 "test_share": 0,
 "validation_share": 0.5,
 "schedule": {
  "epochs": 10,
  "batch_size": 2,
  "precision": "no"
 }
}
