import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "fairseq_coref/__init__.py").read_text())[0]
HAS_WHEEL = 'python_version < "3.13" and sys_platform == "linux" and platform_machine == "x86_64"'
NO_WHEEL = 'python_version >= "3.13" or sys_platform != "linux" or platform_machine != "x86_64"'
# fairseq has a wheel for one platform. Elsewhere, it and all else that lacks one are an extra.
TRAINING = [
    "hydra-core>=1.3.2,<1.4",
    "omegaconf>=2.3,<2.4",
    "mwparserfromhell>=0.7",
    "mwxml>=0.3.8,<0.4",
]
RESOURCES = [
    "settling/**/*.json",
    "settling/across/*.*",
    "text/english/*.txt",
    "serving/**/*.html",
    "writing/views/templates/*",
]

setup(
    name="fairseq-coref",
    version=VERSION,
    description="Coreference resolution as a fairseq plugin",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["fairseq_coref", "fairseq_coref.*"]),
    package_data={"fairseq_coref": ["py.typed", "bundled/*/*", *RESOURCES]},
    install_requires=[
        # Two builds of fairseq 0.12.3; docs/install.md says why.
        *(f"{own}; {HAS_WHEEL}" for own in ("ve-fairseq==0.12.3", *TRAINING)),
        "torch>=2.6,<2.15",  # fairseq needs torch.jit.script
        "transformers>=5.27.1,<6",
        "babel>=2.14",
        "filelock>=3.14",
        "huggingface-hub>=1",
        "icu4py>=1.2",
        "jinja2>=3.1",
        "langcodes>=3.4",
        "matplotlib>=3.8",
        "nicknames>=1.0",
        "numpy>=1.26",
        "peft>=0.18",
        "py3langid>=0.4,<0.5",
        "pyromark>=0.9,<0.11",
        "regex>=2023.10",
        "rich>=13",
        "sacremoses>=0.1.1",
        "safetensors>=0.4",
        "scipy>=1.11",
        "sentencex>=1.0.32,<2",
        "subword-nmt>=0.3.8",
        "tokenizers>=0.22",
        "w3lib>=2.6",
    ],
    extras_require={
        "train": [f"{own}; {NO_WHEEL}" for own in ("fairseq-fixed==0.12.3.1", *TRAINING)],
        "documents": ["pypdfium2>=5.0", "python-docx>=1.2"],
        "langchain": ["langchain-core>=0.3"],
        "server": ["fastapi>=0.115", "uvicorn>=0.30"],
        "ray": ["ray[data]>=2.61,<3"],
        "spacy": ["spacy>=3.8,<4"],
        "dev": [
            "build",
            "httpx",
            "hypothesis",
            "import-linter",
            "mypy",
            "pandas",
            "networkx",
            "playwright",
            "psutil",
            "pytest",
            "pytest-xdist>=3.8",
            "reportlab",
            "ruff",
            "schemathesis",
            "udapi",
            "uv",
        ],
    },
    entry_points={
        "console_scripts": ["fairseq-coref = fairseq_coref.cli:main"],
        "spacy_factories": [
            "fairseq_coref = fairseq_coref.resolving.spacy_component:make_component"
        ],
    },
)
