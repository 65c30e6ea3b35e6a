# The words by which a transcript shows that it is a piece of a sentence, for each language.
#   never_last   No sentence ends with them.
#   before_verb  What follows them may have a verb of its own.
#   leading      A sentence may end with them, or go on with any phrase.
#   pointing     A sentence may end with them, or go on with a bare noun.
#   wanting      They ask for what follows, though the parser finds no verb in them.
#   linking      A piece that starts with them belongs to what came before.
#   particles    Alone, they end a verb.
#   articles     A phrase that starts with them, or with a pointing word, is no bare noun.
en:
  never_last: the, a, an, my, your, our, their, of, and, or, next to, onto, into
  before_verb: and, don t, do not, never
  leading: on, in, to, under, near, behind, beside, from, with, by, at, is, up
  pointing: this, that, these, those
  wanting: want, need, like
  linking: >-
    on, in, to, under, near, behind, beside, from, with, by, at, next, onto, into, of, and,
    over, there, here, one, which, that s, that is, is, as
  particles: away, off, on, up, down, out, back, over
  articles: the, a, an, my, number
de:
  never_last: und, oder, vom, zum, zur, im, ins, beim, neben
  before_verb: und
  leading: auf, in, an, unter, hinter, vor, mit, von
  pointing: der, die, das, den, dem, dieser, diese, dieses, diesen
  linking: auf, in, im, ins, an, neben, unter, hinter, vor, mit, von, vom, und, da, dort, dahin, dorthin, hier, ist, nicht
  particles: weg, aus, an, auf, zu, her, hoch
  articles: ein, eine, einen, nummer
es:
  never_last: el, un, y, de, del, al, en, mi
  before_verb: y
  leading: la, los, las, a, sobre, con
  pointing: ese, esa, eso, este, esta, esto, esos, esas, estos, estas, aquel, aquella
  linking: en, sobre, a, al, de, del, debajo, detrás, encima, junto, con, y, que, ahí, allí, aquí
  articles: el, la, los, las, un, una, número
fr:
  never_last: ce, cet, cette, ces, du, de, des, au, et, mon, ma, sur, dans
  before_verb: et, ne
  leading: le, la, les, à, sous, avec
  pointing: ça, celui, celle
  linking: sur, dans, sous, à, au, de, du, derrière, devant, près, avec, et, qui, là, ici
  articles: le, la, les, l, un, une, ce, cet, cette, ces, numéro
it:
  never_last: il, un, quel, e, di, del, della, sul, sulla, nel, nella, al, alla
  before_verb: e, non
  leading: la, lo, le, su, in, sotto, con
  pointing: questo, questa, quello, quella, questi, queste, quelle
  linking: sul, sulla, nel, nella, a, accanto, vicino, sotto, dietro, di, con, e, che, lì, là, qui
  articles: il, la, lo, l, le, i, un, una, quel, numero
ja:
  never_last: その, この, あの
  before_verb: その, この, あの, を, に, と, の, は
