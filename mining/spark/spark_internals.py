"""Every use of PySpark's private parts, so that a new release of it has one file to be checked against."""

import subprocess
from contextlib import closing
from pathlib import Path
from typing import IO, Any


def is_running() -> bool:
    from pyspark import SparkContext

    return SparkContext._active_spark_context is not None


def gateway(conf: Any, log: IO[bytes]) -> Any:
    """The link to this process's Java machine. One that starts now writes its errors to `log`."""
    from pyspark import SparkContext
    from pyspark.java_gateway import launch_gateway

    return SparkContext._gateway or launch_gateway(conf, {"stdout": subprocess.DEVNULL, "stderr": log})


def scratch_folder(context: Any) -> Path:
    """A folder on the driver that Spark removes when it ends."""
    return Path(context._temp_dir)


def hadoop_path(session: Any, address: str) -> Any:
    return session._jvm.org.apache.hadoop.fs.Path(session._jvm.java.net.URI(address))


def first_bytes(session: Any, path: Any, size: int) -> bytes:
    with closing(path.getFileSystem(_hadoop_conf(session)).open(path)) as stream:
        return bytes(stream.readNBytes(size))


def parquet_note(session: Any, path: Any, key: str) -> str | None:
    """What the writer of a Parquet file put in its footer under this key."""
    footer = session._jvm.org.apache.parquet.hadoop.ParquetFileReader.readFooter(_hadoop_conf(session), path)
    return footer.getFileMetaData().getKeyValueMetaData().get(key)


def _hadoop_conf(session: Any) -> Any:
    return session._jsparkSession.sessionState().newHadoopConf()
