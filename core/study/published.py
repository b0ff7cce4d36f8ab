"""The published figures of Mena, Quevedo, Montañés and del Coz: the paper's Tables 1 to 6."""

import io

import pandas as pd


def _table(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(text.strip()), sep=r"\s+", index_col=0)


PROPERTIES = _table("""
dataset   rows features labels cardinality
bibtex    7395     1836    159        2.40
corel5k   5000      499    374        3.52
emotions   593       72      6        1.87
enron     1702     1001     53        3.38
flags      194       19      7        3.39
image     2000      135      5        1.24
mediamill 5000      120    101        4.27
medical    978     1449     45        1.25
reuters   7119      243      7        1.24
scene     2407      294      6        1.07
slashdot  3782     1079     22        1.18
yeast     2417      103     14        4.24
""")

_SVM_LOSS = _table("""
dataset   uniform-cost epsilon:0.25 greedy beam:2 beam:3
bibtex           81.20        81.22  81.34  81.22  81.20
corel5k          98.02        98.48  98.54  98.22  98.10
emotions         66.10        66.10  69.79  66.77  66.10
enron            84.20        84.84  86.78  84.49  84.31
flags            82.45        83.47  83.45  82.97  82.45
image            58.20        58.45  60.20  58.05  58.20
mediamill        84.36        84.36  85.02  84.48  84.40
medical          28.73        28.73  29.14  28.73  28.73
reuters          21.98        22.00  23.14  22.03  21.98
scene            31.15        31.15  32.40  31.15  31.15
slashdot         51.27        51.53  53.15  51.24  51.27
yeast            77.24        77.62  79.77  77.33  77.24
""")

_LOGISTIC_LOSS = _table("""
dataset   uniform-cost epsilon:0.25 greedy beam:2 beam:3
bibtex           81.92        81.95  82.19  81.88  81.92
corel5k          97.48        98.62  98.90  98.30  98.04
emotions         71.16        71.82  72.83  72.16  71.32
enron            83.14        84.26  85.43  83.43  83.37
flags            87.13        87.16  86.13  88.21  87.13
image            68.35        68.35  69.75  68.35  68.35
mediamill        83.86        84.58  85.80  84.10  83.86
medical          30.37        30.37  30.67  30.37  30.37
reuters          22.73        22.70  23.60  22.69  22.73
scene            31.86        31.86  33.28  31.90  31.86
slashdot         51.80        52.22  54.49  51.77  51.80
yeast            76.95        77.62  79.77  76.83  77.08
""")

_NODES = _table("""
dataset   h_nl:1 h_nl:2 h_nl:3  h_l:2  h_l:3 uniform-cost epsilon:0.25 greedy beam:2 beam:3
bibtex     283.3  277.7  272.4  278.0  273.2        289.3        184.0  160.0  319.0  477.0
corel5k   1456.9 1440.6 1425.4 1443.1 1431.6       1474.2        517.1  375.0  749.0 1122.0
emotions     9.1    8.0    7.4    8.3    7.8         10.7         10.8    7.0   13.0   18.0
enron      110.3  106.1  102.2  106.5  103.3        114.8         77.3   54.0  107.0  159.0
flags       16.4   10.2    8.7   12.7   10.4         22.6         16.3    8.0   15.0   21.0
image        6.6    6.1    6.0    6.3    6.1          7.3          7.7    6.0   11.0   15.0
mediamill  188.2  184.8  181.5  185.6  183.7        191.8        142.4  102.0  203.0  303.0
medical     46.6   46.6   46.5   46.6   46.6         46.6         46.6   46.0   91.0  135.0
reuters      8.2    8.1    8.0    8.1    8.1          8.2          8.3    8.0   15.0   21.0
scene        7.2    7.1    7.0    7.2    7.1          7.2          7.3    7.0   13.0   18.0
slashdot    25.0   24.7   24.4   24.9   24.9         25.3         24.9   23.0   45.0   66.0
yeast       23.6   21.4   20.0   22.8   22.4         26.1         26.0   15.0   29.0   42.0
""")

_MS = _table("""
dataset   h_nl:1 h_nl:2 h_nl:3 h_l:2 h_l:3 uniform-cost epsilon:0.25 greedy beam:2 beam:3
bibtex      19.5   24.8   30.2  31.4  41.1         16.2          9.9    7.9   11.0   15.6
corel5k    168.4  190.8  229.4 257.8 333.3        136.0         16.1   11.0   27.8   40.4
emotions     0.6    0.7    0.7   0.8   0.9          0.6          0.6    0.4    0.5    0.6
enron        8.5   14.5   18.4  14.1  18.5          7.2          3.0    1.9    3.9    5.5
flags        1.1    0.9    0.9   1.4   1.5          1.2          0.7    0.4    0.5    0.7
image        0.5    0.5    0.6   0.6   0.7          0.5          0.5    0.4    0.4    0.5
mediamill   14.4   18.9   23.3  24.2  32.6         11.5          5.5    3.7    7.2   10.5
medical      3.3    4.6    5.7   5.7   7.7          2.7          2.7    2.7    3.3    4.6
reuters      0.6    0.7    0.8   0.8     1          0.5          0.5    0.5    0.5    0.7
scene        0.5    0.6    0.7   0.7   0.9          0.5          0.5    0.4    0.5    0.6
slashdot     1.8    2.4    2.9   2.9   3.9          1.5          1.4    1.2    1.6    2.2
yeast        1.6    2.0    2.3   2.6   3.4          1.5          1.0    0.6    1.0    1.4
""")


def _with_methods(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: f"astar:{name}" if name.startswith("h_") else name)


FIGURES = {
    ("svm", "subset_loss"): _SVM_LOSS,
    ("logistic", "subset_loss"): _LOGISTIC_LOSS,
    ("logistic", "nodes"): _with_methods(_NODES),
    ("logistic", "ms"): _with_methods(_MS),
}
"""By base model and measure. Losses are in percent."""

P_VALUES = {
    "svm": {"epsilon:0.25": 0.0078, "greedy": 0.0005, "beam:2": 0.0488, "beam:3": 0.25},
    "logistic": {"epsilon:0.25": 0.0117, "greedy": 0.0034, "beam:2": 0.1309, "beam:3": 0.125},
}
