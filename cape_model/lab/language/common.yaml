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
stranger: Andrew; Barbara; Chris; Deborah; Edward; Fiona; George; Helen; Ian; Jessica; Karen; Liam; Megan; Nick; Oscar; Patrick; Rachel; Steve; Tina; Victor; Wendy; Dieter; Sabine; Uwe; Monika; Stefan; Heike; Felix; José; Lucía; Javier; Pilar; Miguel; Elena; Diego; François; Nathalie; Julien; Chloé; Antoine; Sylvie; Giuseppe; Paola; Matteo; Alessia; Roberto; Silvia; Omar; Fatima; Ivan; Olga; Raj; Mei; Sven; Ingrid; $friend; $friend; $friend; $friend
addressed: "{c $stranger}, $errand; {c $stranger}, $errand; $errand, {c $stranger}; $pal, $errand; $handing"
pair: "{t $deictic} $and {t $deictic}; {t $deictic} $and {t $deictic}; {t $plain} $and {t $deictic}; {t $deictic}, {t $deictic} $and {t $deictic}; {t $plain} $and {t $plain}; {t $that} $and {t $that}; {t $that} $and {t $that}"
paired: $pair; $give $pair; $give $pair
rambling: "{t $wordy}"
insisting: $nope, $errand; $nope $errand
terse: "{t $plain}"
prompting: $addressed
explaining: $observation
muttering: $halt
assent: $aye
counting: "{t $several}"
