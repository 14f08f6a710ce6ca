"""The names of the digits, as speech recognition writes them."""

_CHINESE = ("零〇洞", "一幺壹", "二两兩贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒拐", "八捌", "九玖勾")
_ENGLISH = ("zero oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

CHINESE_DIGITS = {name: str(digit) for digit, names in enumerate(_CHINESE) for name in names}
ENGLISH_DIGITS = {name: str(digit) for digit, names in enumerate(_ENGLISH) for name in names.split()}
DIGIT_NAMES = CHINESE_DIGITS | ENGLISH_DIGITS

CHINESE_DIGIT = f"[{''.join(CHINESE_DIGITS)}]"
ENGLISH_DIGIT = f"(?<![a-z])(?:{'|'.join(ENGLISH_DIGITS)})(?![a-z])"
