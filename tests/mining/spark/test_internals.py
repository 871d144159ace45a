import re

import pyarrow as pa
import pyarrow.parquet as pq

from mining.spark import spark_internals as internals
from tests.harness import ROOT


def test_the_running_session_is_found(cluster):
    assert internals.is_running()
    assert internals.gateway(None, None).jvm.java.lang.Math.abs(-1) == 1
    assert internals.scratch_folder(cluster.sparkContext).is_dir()


def test_files_are_read_through_hadoop(cluster, tmp_path):
    file = tmp_path / "two words.parquet"
    pq.write_table(pa.table({"item": ["milk"]}, metadata={"till": "7"}), file)
    path = internals.hadoop_path(cluster, file.as_uri())
    assert internals.first_bytes(cluster, path, 4) == b"PAR1"
    footers = [internals.parquet_footer(cluster, path, key) for key in ("till", "other")]
    assert footers == [(["item"], "7"), (["item"], None)]
    assert internals.exists(cluster, str(file)) and not internals.exists(cluster, str(tmp_path / "*.parquet"))


def test_no_other_module_uses_private_parts():
    private = re.compile(r"\._(jvm|jsc|jdf|jsparkSession|gateway|temp_dir|active_spark_context)|java_gateway")
    users = [file.name for file in ROOT.glob("mining/**/*.py") if private.search(file.read_text("utf-8"))]
    assert users == ["spark_internals.py"]
