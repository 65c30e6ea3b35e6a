# Model-written. Rules that every language shares; grammar.py explains the notation.
name: |
  Tiago; Pepper; Nao; Spot; Stretch; Fetch; Alexa; Siri; Jarvis; Rosie; Robbie; Robby; Baxter; Max; Sam; Charlie; Lucy; Anna; Marco
  Hugo; Emma; Otto; Lola; Paco; Luigi; Giulia; Pierre; Sophie; Hans; Buddy; Atlas; Marvin; Wall-E; R2; Hal; Eve; Kuri; Temi; Misty
  Computer; Robo; Astro; Ollie; Bob; John; Michael; Maria; Alfred; Toby; Ginger; Cookie; Bolt; Nova; Echo; Reachy; Ari; Digit; Google
  robot; robot; robot; robot; robot; robot; robot; robot; robot; robot; robot; robot; $invented; $invented; $invented; $invented; $invented; $invented
friend: Anna; Peter; Maria; Tom; Laura; David; Sara; Paul; Daniel; Julia; Carlos; Marie; Luca; Vittorio
number: 2; 3; 5; 10; 20; 45; 90; 180
