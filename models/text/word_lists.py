"""Model-written lists for respelling, as folded. Stored models rely on them: a change is a new format."""

FACES = {
    "🙂": ":) :-) =) (: (-: :] :o) ^_^ ^__^ ^___^ ^-^ ^.^ ^^ ^o^",
    "😃": ":d :-d =d ;d xd",
    "😉": ";) ;-)",
    "😛": ":p :-p ;p =p",
    "🙁": ":( :-( =( ;( :[",
    "😢": ":'( :'-( t_t t.t t-t t^t qaq ;_; orz",
    "😠": ">:( >:-(",
    "😕": ":/ :-/ =/ :\\ :-\\ :| :-| -_- -__- -___- -.- =_= >_< >.<",
    "❤": "<3",
    "💔": "</3",
}

DOUBLED = """good too cool look book food soon school boo ooh poor smooth mood fool loose room choose moon
noob goodness doom woo woohoo yahoo hooray oops see feel need keep sleep sweet been week free cheer cheese
meet deep speed green three agree seem creepy freezing geez jeez queen teeth weep all well will still hell
really tell call kill ill full fall small chill smell dull hello silly totally finally literally actually
brilliant excellent bull yell bless miss less ass boss kiss mess stress gross piss guess pass class loss
useless hopeless impress success possible impossible depress embarrass obsess issue off stuff coffee awfully
suffer happy happi happen app apple crappy disappoint support sorry terrible terrific horrible worry hurry
arrive better pretty little shitty bitter attitude butt funny annoy gonna wanna dinner winner stunning
cannot yummy summer recommend dammit comment bigger buggy laggy add odd buzz dizzy pizza"""
"""Common words with a double letter."""

IN_HASHTAGS = """a again all always amazing am angry annoyed annoying app are awesome awful back bad be
beautiful best better big blessed bored boring boycott broken business buy can cant car care company cool
could customer customers day days delay delayed delicious delivery disappointed disappointing disaster
disgusting do done dont epic ever excited experience fail failed failure fan fantastic fed feeling fix
flight fly flying food for forever fraud friday frustrated frustrating fun get go going good got grateful
great happy hate hated help home horrible hotel i im impressed in is it job joke just kidding kill life like
long lost love loved lovely loving lucky mad me mess miss monday money more much must my need never new nice
night nightmare no not of off on out over people perfect phone please poor price problem problems product
proud purchase quality recommend recommended refund rip rude sad scam service shame shopping sick slow so
sorry stop stupid suck sucks super support team terrible thank thankful thanks that the this time tired to
too trash unacceptable unhappy up upset useless very waiting want waste we well what whatever why win
winning with work working worse worst worth wow you your yummy"""
"""A hashtag that is made of nothing but these is cut into them."""

IN_REMARKS = "了 太 不 没 很 真 吗 怎 你 啊 差 烂 坏 慢 贵 卡 骗 坑 退 滚 垃圾 恶心 投诉 失望 爆炸 起火 难"
"""A name that holds one of these may be a remark."""
