# Model-written. Rules that every language shares; grammar.py explains the notation.
proper: |
  Tiago; Pepper; Nao; Spot; Stretch; Fetch; Alexa; Siri; Jarvis; Rosie; Robbie; Robby; Baxter; Max; Sam; Charlie; Lucy; Anna; Marco
  Hugo; Emma; Otto; Lola; Paco; Luigi; Giulia; Pierre; Sophie; Hans; Atlas; Marvin; Wall-E; R2; Hal; Eve; Kuri; Temi; Misty
  Computer; Robo; Astro; Ollie; Bob; John; Michael; Maria; Alfred; Toby; Ginger; Cookie; Bolt; Nova; Echo; Reachy; Ari; Digit; Google
  $invented; $invented; $invented; $invented; $invented; $invented
  $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend; $friend
friend: Anna; Peter; Maria; Tom; Laura; David; Sara; Paul; Daniel; Julia; Carlos; Marie; Luca; Vittorio; Sarah; James; Lisa; Kevin; Ben; Alice; Susan; Mike; Kate; Jack; Olivia; Klaus; Jürgen; Petra; Lena; Juan; María; Pedro; Carmen; Jean; Claire; Camille; Giovanni; Chiara; Francesca; Ahmed; Priya; Wei; Yuki; Mark; Bill; Grace
number: 2; 3; 5; 10; 20; 45; 90; 180
name: "{c $proper}; {c $proper}; {c $proper}; {c $proper}; {c $relative}; robot; robot; $pal"
