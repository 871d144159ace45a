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


def exists(session: Any, address: str) -> bool:
    """Whether a file or folder has just this name. Nothing in it is taken for a pattern."""
    path = session._jvm.org.apache.hadoop.fs.Path(address)
    return path.getFileSystem(_hadoop_conf(session)).exists(path)


def parquet_footer(session: Any, path: Any, key: str) -> tuple[list[str], str | None]:
    """The columns of a Parquet file, and what its writer noted under this key."""
    footer = session._jvm.org.apache.parquet.hadoop.ParquetFileReader.readFooter(_hadoop_conf(session), path)
    about = footer.getFileMetaData()
    return [field.getName() for field in about.getSchema().getFields()], about.getKeyValueMetaData().get(key)


def _hadoop_conf(session: Any) -> Any:
    return session._jsparkSession.sessionState().newHadoopConf()
