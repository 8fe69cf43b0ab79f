//! Fetches the models that tests and benchmarks read scans with. They are never shipped.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::corpus::PYTHON;
use crate::system;
use crate::workspace::{self, Run, command};

const WHEEL: &str = "rapidocr==3.10.0";
/// Leaves the makers' files if they can be had, and otherwise the wheel's conversion of them.
const FETCH: &str = "
import glob, os, subprocess, sys, urllib.request, venv, zipfile
os.chdir(sys.argv[1])
try:
    for kind, name in [('det', 'inference.onnx'), ('rec', 'inference.onnx'), ('rec', 'inference.yml')]:
        repository = f'PP-OCRv6_small_{kind}_onnx'
        data = urllib.request.urlopen(f'https://huggingface.co/PaddlePaddle/{repository}/resolve/main/{name}', timeout=60).read()
        os.makedirs(repository, exist_ok=True)
        open(f'{repository}/{name}', 'wb').write(data)
except OSError as error:
    print('Using the wheel, since the makers\\' files cannot be had:', error)
    venv.create('python', with_pip=True)
    subprocess.run([glob.glob('python/*/pip3*')[0], 'download', '--quiet', '--no-deps', sys.argv[2]], check=True)
    wheel = zipfile.ZipFile(glob.glob('*.whl')[0])
    for kind in ['det', 'rec']:
        open(f'PP-OCRv6_{kind}_small.onnx', 'wb').write(wheel.read(f'rapidocr/models/PP-OCRv6_{kind}_small.onnx'))";

pub fn models() -> Result<PathBuf> {
    let folder = workspace::tools("scan-models");
    workspace::install_once(&folder, &[WHEEL], || {
        system::install(&[system::PYTHON_ENVIRONMENTS])?;
        fs::create_dir_all(&folder)?;
        command(PYTHON).args(["-c", FETCH]).arg(&folder).arg(WHEEL).run()
    })?;
    Ok(folder)
}
